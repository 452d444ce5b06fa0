import { setTimeout as sleep } from "node:timers/promises";
import { Agent, tool } from "agent-devui";
import { z } from "zod";
import { forecast } from "./forecasts.ts";
import { offline } from "./offline.ts";

const getWeather = tool({
  name: "get_weather",
  description: "The weather in a city, today and on the following days",
  input: z.object({ city: z.string(), days: z.number().int().min(1).max(7).default(1) }),
  async execute({ city, days }, { signal }) {
    await sleep(180, undefined, { signal }); // As long as a weather service would take.
    return forecast(city, days);
  },
});

export const agent = new Agent({
  name: "Weather",
  description: "Looks up the weather and the forecast for any city.",
  instructions: "You are a weather assistant. Look the weather up rather than guessing, and answer briefly in Celsius.",
  model: process.env.DEVUI_MODEL || offline,
  tools: [getWeather],
  starters: ["What's the weather in Lisbon?", "Compare London and Tokyo today", "Five-day forecast for Oslo"],
});
