// Made-up weather, so that the sample needs no network. A real tool would call a weather service here.
const CLIMATES: Record<string, { typicalC: number; skies: string[] }> = {
  lisbon: { typicalC: 21, skies: ["sunny", "breezy", "partly cloudy"] },
  london: { typicalC: 12, skies: ["drizzly", "overcast", "showery"] },
  oslo: { typicalC: 3, skies: ["snowy", "clear", "overcast"] },
  paris: { typicalC: 15, skies: ["partly cloudy", "showery", "sunny"] },
  tokyo: { typicalC: 18, skies: ["clear", "humid", "rainy"] },
  seattle: { typicalC: 11, skies: ["rainy", "foggy", "overcast"] },
  "new york": { typicalC: 14, skies: ["windy", "sunny", "stormy"] },
};

export interface Forecast {
  city: string;
  days: { day: string; sky: string; highC: number; lowC: number }[];
}

export function forecast(city: string, days: number): Forecast {
  const seed = [...city.toLowerCase()].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const { typicalC, skies } = CLIMATES[city.toLowerCase()] ?? {
    typicalC: 8 + (seed % 18),
    skies: ["cloudy", "sunny", "rainy"],
  };
  return {
    city,
    days: Array.from({ length: days }, (_, offset) => {
      const highC = typicalC + ((offset * seed) % 5) - (offset % 3);
      const day = ["Today", "Tomorrow"][offset] ?? `In ${offset} days`;
      return { day, sky: skies[offset % skies.length], highC, lowC: highC - 7 };
    }),
  };
}

export const KNOWN_CITIES = Object.keys(CLIMATES);
