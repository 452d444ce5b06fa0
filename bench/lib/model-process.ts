// The scripted model in a process of its own. It prints its URL.
import { startScriptedModel } from "../../server/testing/scripted-model.ts";

console.log((await startScriptedModel()).url);
