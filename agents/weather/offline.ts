// The rules that answer when DEVUI_MODEL is not set.
import { offlineModel } from "agent-devui";
import { type Forecast, KNOWN_CITIES } from "./forecasts.ts";

function citiesIn(text: string): string[] {
  const known = KNOWN_CITIES.filter((city) => text.toLowerCase().includes(city));
  if (known.length > 0) return known.map((city) => city.replace(/\b\w/g, (letter) => letter.toUpperCase()));
  return /\b(?:in|for|at) (\p{Lu}[\p{L}-]+(?: \p{Lu}[\p{L}-]+)*)/u.exec(text)?.slice(1) ?? [];
}

function report(value: unknown): string {
  const { city, days } = value as Partial<Forecast>;
  if (!days) return `The forecast tool returned ${JSON.stringify(value)}.`;
  const [today] = days;
  const summary = `**${city}** is ${today.sky} today, with a high of ${today.highC} °C and a low of ${today.lowC} °C.`;
  const advice = /rain|drizz|shower|storm/.test(today.sky) ? " Take an umbrella." : "";
  if (days.length === 1) return summary + advice;
  const rows = days.map(({ day, sky, highC, lowC }) => `| ${day} | ${sky} | ${highC} °C | ${lowC} °C |`);
  return [summary + advice, "", "| Day | Sky | High | Low |", "|-|-|-|-|", ...rows].join("\n");
}

export const offline = offlineModel(({ text, transcript, results }) => {
  if (results.length > 0)
    return results
      .map(({ value, isError }) => (isError ? "I could not get that forecast." : report(value)))
      .join("\n\n");
  // A follow-up such as "and tomorrow?" is about the last place that was named.
  const cities = transcript.map(citiesIn).findLast((found) => found.length > 0);
  if (!cities) return "Which city would you like the weather for?";
  const days = /week|forecast|days/i.test(text) ? 5 : /tomorrow/i.test(text) ? 2 : 1;
  return { calls: cities.map((city) => ({ name: "get_weather", arguments: { city, days } })) };
});
