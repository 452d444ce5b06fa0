/** `orderId` and `order_id` both become "Order id". */
export function humanize(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])(?![A-Z])/g, (_, end, start) => `${end} ${start.toLowerCase()}`);
  return words.replace(/[_-]+/g, " ").replace(/^./, (first) => first.toUpperCase());
}
