// A handoff team: the front desk passes you to a specialist, and specialists pass you to each other.
import { Agent, handoff, type OfflineReply, type OfflineTurn, offlineModel, tool } from "agent-devui";
import { z } from "zod";

const BOOKINGS: Record<string, { flight: string; status: string; nextFlight: string; bag: string }> = {
  KX42PL: {
    flight: "LIS to AMS at 14:05",
    status: "delayed by 3 hours",
    nextFlight: "16:20",
    bag: "checked in at Lisbon",
  },
  RM77QD: {
    flight: "WAW to YYZ at 09:40",
    status: "landed",
    nextFlight: "09:40 tomorrow",
    bag: "in Frankfurt, and due in Toronto tonight",
  },
};

const Reference = z.object({ reference: z.string().describe("The six-character booking reference") });
const bookingOf = (reference: string) => BOOKINGS[reference.toUpperCase()] ?? { error: "No such booking" };

const findBooking = tool({
  name: "find_booking",
  description: "The flight, its status and where the bag is",
  input: Reference,
  execute: ({ reference }) => bookingOf(reference),
});

const rebook = tool({
  name: "rebook",
  description: "Moves the passenger to the next flight",
  input: Reference,
  needsApproval: true,
  execute: ({ reference }) => bookingOf(reference),
});

type Booking = (typeof BOOKINGS)[string];
const call = (name: string, args = {}): OfflineReply => ({ calls: [{ name, arguments: args }] });
const deskFor = (text: string) =>
  /bag|luggage|suitcase/i.test(text) ? "baggage" : /flight|delay|rebook|cancel/i.test(text) ? "flights" : undefined;

/** Rules for a specialist, when there is no real model: pass on what is not ours, find the booking, then answer. */
function specialist(
  desk: string,
  toolFor: (text: string) => string,
  answer: (booking: Booking, tool: string) => string,
) {
  return offlineModel(({ text, transcript, results }: OfflineTurn) => {
    if ((deskFor(text) ?? desk) !== desk) return call(`handoff_to_${deskFor(text)}`);
    const reference = transcript
      .join(" ")
      .match(/\b[A-Z]{2}\d{2}[A-Z]{2}\b/gi)
      ?.at(-1);
    if (!reference) return "What is your booking reference? It looks like KX42PL.";
    const result = results.findLast(({ name }) => !name.startsWith("handoff"));
    if (!result) return call(toolFor(text), { reference });
    if (result.isError) return "Understood. I have left your booking as it is.";
    const booking = result.value as Booking;
    return booking.flight ? answer(booking, result.name) : `I can't find ${reference}. Could you check the reference?`;
  });
}

const frontDesk = new Agent({
  name: "front_desk",
  description: "Greets the passenger and finds the right specialist",
  instructions: "Hand the passenger to the right specialist at once. Ask only if you cannot tell who that is.",
  model:
    process.env.DEVUI_MODEL ||
    offlineModel(({ text, transcript }) => {
      const desk = deskFor(text) ?? transcript.slice(0, -1).map(deskFor).findLast(Boolean);
      return desk ? call(`handoff_to_${desk}`) : "Hello! How can I help with your trip?";
    }),
});

const flights = new Agent({
  name: "flights",
  description: "Delays, cancellations and rebooking",
  instructions: "Help with flights. Look up the booking before you answer, and rebook only when asked.",
  tools: [findBooking, rebook],
  model:
    process.env.DEVUI_MODEL ||
    specialist(
      "flights",
      (text) => (/rebook|move me/i.test(text) ? "rebook" : "find_booking"),
      ({ flight, status, nextFlight }, used) =>
        used === "rebook"
          ? `Done. You are on the ${nextFlight} flight.`
          : `Your flight from ${flight} is shown as **${status}**. I can rebook you for ${nextFlight}.`,
    ),
});

const baggage = new Agent({
  name: "baggage",
  description: "Lost and delayed bags",
  instructions: "Help with bags. Look up the booking before you answer.",
  tools: [findBooking],
  model:
    process.env.DEVUI_MODEL ||
    specialist(
      "baggage",
      () => "find_booking",
      ({ bag }) => `Your bag is **${bag}**.`,
    ),
});

export const workflow = handoff({
  name: "Travel Desk",
  description: "A front desk and two specialists, who hand the conversation to each other",
  starters: [
    "Is my flight delayed? The booking is KX42PL.",
    "My suitcase didn't arrive. Booking RM77QD.",
    "Please rebook KX42PL.",
  ],
  participants: [frontDesk, flights, baggage],
  start: frontDesk,
  handoffs: { flights: [baggage], baggage: [flights] },
});
