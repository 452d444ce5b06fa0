import { ConfigurationError, requireVariable, WHERE_TO_SET } from "./configuration.ts";
import type { LanguageModel } from "./model.ts";

/** The part of `@azure/identity`'s TokenCredential that is used. */
export interface EntraCredential {
  getToken(scope: string): Promise<{ token: string } | null>;
}

export interface AzureOptions {
  /** Such as `https://my-resource.openai.azure.com`. Default: `AZURE_OPENAI_ENDPOINT`. */
  endpoint?: string;
  /** Default: `AZURE_OPENAI_API_KEY`. */
  apiKey?: string;
  /** Used instead of a key. With neither, `DefaultAzureCredential` is tried if `@azure/identity` is installed. */
  credential?: EntraCredential;
}

const SCOPE = "https://cognitiveservices.azure.com/.default";
const IDENTITY_PACKAGE = "@azure/identity";

// One for the process: a credential caches its token.
let sharedCredential: EntraCredential | undefined;

async function defaultCredential(model: string): Promise<EntraCredential> {
  const identity = await import(IDENTITY_PACKAGE).catch((cause) => {
    const entra = `run "npm install ${IDENTITY_PACKAGE}" to sign in with Microsoft Entra`;
    const message = `The model "${model}" needs AZURE_OPENAI_API_KEY. Set it ${WHERE_TO_SET}, or ${entra}.`;
    throw cause.code === "ERR_MODULE_NOT_FOUND" ? new ConfigurationError(message) : cause;
  });
  sharedCredential ??= new identity.DefaultAzureCredential() as EntraCredential;
  return sharedCredential;
}

/** A deployment on Azure OpenAI, through its v1 API. */
export async function azureModel(deployment: string, options: AzureOptions = {}): Promise<LanguageModel> {
  const name = `azure/${deployment}`;
  const endpoint = options.endpoint ?? requireVariable(name, "AZURE_OPENAI_ENDPOINT");
  const baseURL = `${endpoint.replace(/(\/openai(\/v1)?)?\/*$/, "")}/openai/v1`;
  const apiKey = options.apiKey ?? process.env.AZURE_OPENAI_API_KEY;
  const { createAzure } = await import("@ai-sdk/azure");
  if (apiKey && !options.credential) return createAzure({ baseURL, apiKey })(deployment);

  const credential = options.credential ?? (await defaultCredential(name));
  const tokenProvider = async () => {
    const access = await credential.getToken(SCOPE);
    if (!access) throw new ConfigurationError(`The Entra credential gave no token for "${name}". Sign in again.`);
    return access.token;
  };
  return createAzure({ baseURL, tokenProvider })(deployment);
}
