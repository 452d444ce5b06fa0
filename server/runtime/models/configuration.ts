export class ConfigurationError extends Error {
  override name = "ConfigurationError";
}

export const WHERE_TO_SET = "in the shell, or in a .env file beside the entity";

export function requireVariable(model: string, name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new ConfigurationError(`The model "${model}" needs ${name}. Set it ${WHERE_TO_SET}.`);
}
