// The package's index also imports a test helper, which needs the Ajv validator.
import Form from "@rjsf/core/lib/components/Form.js";
import type { ValidatorType } from "@rjsf/utils";
import { useMutation } from "@tanstack/react-query";
import { Braces, ListChecks } from "lucide-react";
import { useEffect, useId, useMemo, useState } from "react";
import { Refusal } from "../../../server/protocol/failure.ts";
import type { Json, JsonObject } from "../../../server/protocol/json.ts";
import { useIsDeveloper } from "../../state/meta.ts";
import { Button } from "../../ui/button.tsx";
import { JsonView } from "../../ui/code-view.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Notice } from "../../ui/notice.tsx";
import { formSchemaOf, needsJson, outlineOf, toFormData, toValue } from "./form-data.ts";
import { FaultContext, THEME } from "./templates.tsx";

/** The server validates, with the author's own schema. Validators for the browser need `eval`, which the CSP forbids. */
const ACCEPT_ALL: ValidatorType = {
  validateFormData: () => ({ errors: [], errorSchema: {} }),
  isValid: () => true,
  rawValidation: () => ({}),
};
const DEFAULTS = { emptyObjectFields: "skipEmptyDefaults", arrayMinItems: { populate: "requiredOnly" } } as const;
const ANY: JsonObject = {};
const BLANK = "Fill in this field.";

interface SchemaFormProps {
  schema: JsonObject;
  /** What the value is, such as "Input". */
  label: string;
  submitLabel: string;
  initialValue?: Json;
  disabled?: boolean;
  /** A `Refusal` whose `param` names a field is shown at that field. */
  onSubmit(value: Json): Promise<unknown>;
}

export function SchemaForm({ schema, label, submitLabel, initialValue, disabled, onSubmit }: SchemaFormProps) {
  const idPrefix = useId();
  const isDeveloper = useIsDeveloper();
  const isJsonOnly = needsJson(schema);
  const [prefersJson, setPrefersJson] = useState(false);
  const isJson = isJsonOnly || prefersJson;
  const drawn = isJson ? ANY : schema;
  const formSchema = useMemo(() => formSchemaOf(drawn, isJson ? `${label} as JSON` : label), [drawn, isJson, label]);
  const [data, setData] = useState(() => toFormData(drawn, initialValue ?? (isJson ? outlineOf(schema) : undefined)));

  const action = useMutation({ mutationFn: async (act: () => unknown) => act() });

  function submit() {
    const value = toValue(drawn, data);
    if (value === undefined) throw new Refusal(400, "missing_value", BLANK, "");
    return onSubmit(value);
  }

  function switchEditor() {
    setData(toFormData(isJson ? schema : ANY, toValue(drawn, data) ?? (isJson ? undefined : outlineOf(schema))));
    setPrefersJson(!isJson);
  }

  const { error } = action;
  const fault = useMemo(() => faultOf(error, idPrefix), [error, idPrefix]);
  useEffect(() => fault && document.getElementById(fault.fieldId)?.focus(), [fault]);

  return (
    <FaultContext value={fault}>
      <Form
        key={String(isJson)}
        {...THEME}
        idPrefix={idPrefix}
        idSeparator="."
        schema={formSchema}
        formData={data}
        validator={ACCEPT_ALL}
        experimental_defaultFormStateBehavior={DEFAULTS}
        noHtml5Validate
        onChange={({ formData }) => {
          setData(formData);
          if (fault) action.reset();
        }}
        onSubmit={() => action.mutate(submit)}
        className="flex flex-col gap-3.5 bg-inherit text-sm"
      >
        {isJson && (
          <Disclosure summary="Schema">
            <JsonView value={schema} />
          </Disclosure>
        )}
        {error && !fault && <Notice tone="danger">{error.message}</Notice>}
        <div className="sticky bottom-0 -my-2 flex justify-between bg-inherit py-2">
          <Button type="submit" variant="primary" disabled={disabled || action.isPending}>
            {submitLabel}
          </Button>
          {isDeveloper && !isJsonOnly && (
            <Button variant="ghost" icon={isJson ? ListChecks : Braces} onClick={() => action.mutate(switchEditor)}>
              {isJson ? "Edit as form" : "Edit as JSON"}
            </Button>
          )}
        </div>
      </Form>
    </FaultContext>
  );
}

/** The field that a refusal names, if the form shows it. */
function faultOf(error: Error | null, idPrefix: string) {
  if (!(error instanceof Refusal) || error.param === undefined) return undefined;
  const fieldId = error.param ? `${idPrefix}.${error.param}` : idPrefix;
  const field = document.getElementById(fieldId);
  if (!field) return undefined;
  if ("value" in field && field.value === "") return { fieldId, message: BLANK };
  // Beside its field, a message can do without the part that names the field.
  const [, detail] = error.param ? error.message.split(`. ${error.param}: `) : [];
  return { fieldId, message: detail ?? error.message };
}
