import type { FormProps } from "@rjsf/core";
import {
  type ArrayFieldItemTemplateProps,
  type ArrayFieldTemplateProps,
  type BaseInputTemplateProps,
  descriptionId,
  errorId,
  type FieldTemplateProps,
  getInputProps,
  type ObjectFieldTemplateProps,
  type WidgetProps,
} from "@rjsf/utils";
import clsx from "clsx";
import { Plus, X } from "lucide-react";
import { type ChangeEvent, createContext, type ReactNode, use } from "react";
import { Button, IconButton } from "../../ui/button.tsx";
import { JSON_FORMAT } from "./form-data.ts";

/** The id of the field that was refused, and why. */
export const FaultContext = createContext<{ fieldId: string; message: string } | undefined>(undefined);

function useFault(id: string): string | undefined {
  const fault = use(FaultContext);
  return fault?.fieldId === id ? fault.message : undefined;
}

function useControlProps({ id, label, required }: WidgetProps) {
  return {
    id,
    "aria-label": label || "Item",
    "aria-required": required,
    "aria-invalid": useFault(id) !== undefined,
    "aria-describedby": `${descriptionId(id)} ${errorId(id)}`,
  };
}

const Optional = () => <span className="ml-1.5 font-normal text-faint text-xs">optional</span>;

function FieldTemplate({ id, schema, required, fieldPathId, children }: FieldTemplateProps) {
  const fault = useFault(id);
  const isGroup = schema.type === "object" || schema.type === "array";
  const isCheckbox = schema.type === "boolean";
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      {!isGroup && !isCheckbox && schema.title && (
        <label htmlFor={id} className="font-medium">
          {schema.title}
          {!required && schema.default === undefined && fieldPathId.path.length > 0 && <Optional />}
        </label>
      )}
      {children}
      {!isGroup && schema.description && (
        <p id={descriptionId(id)} className="text-faint text-xs">
          {schema.description}
        </p>
      )}
      {fault && (
        <p id={errorId(id)} role="alert" className="text-danger text-xs">
          {fault}
        </p>
      )}
    </div>
  );
}

type GroupProps = Pick<ObjectFieldTemplateProps, "schema" | "required" | "fieldPathId"> & { children: ReactNode };

function Group({ schema, required, fieldPathId, children }: GroupProps) {
  const isRoot = fieldPathId.path.length === 0;
  return (
    <fieldset id={fieldPathId.$id} className="min-w-0">
      {!isRoot && schema.title && (
        <legend className="mb-1 font-medium">
          {schema.title}
          {!required && <Optional />}
        </legend>
      )}
      {schema.description && <p className="mb-2 text-faint text-xs">{schema.description}</p>}
      {children}
    </fieldset>
  );
}

function ObjectFieldTemplate(props: ObjectFieldTemplateProps) {
  return (
    <Group {...props}>
      <div className={clsx("flex flex-col gap-3.5", props.fieldPathId.path.length > 0 && "rounded-lg border p-3")}>
        {props.properties.map(({ content }) => content)}
      </div>
    </Group>
  );
}

function ArrayFieldTemplate(props: ArrayFieldTemplateProps) {
  return (
    <Group {...props}>
      <div className="flex flex-col gap-2">
        {props.items}
        {props.canAdd && (
          <Button size="sm" icon={Plus} className="self-start" onClick={props.onAddClick}>
            Add item
          </Button>
        )}
      </div>
    </Group>
  );
}

function ArrayFieldItemTemplate({ children, buttonsProps }: ArrayFieldItemTemplateProps) {
  return (
    <div className="flex items-start gap-1">
      {children}
      <IconButton icon={X} label="Remove item" className="pointer-fine:mt-0.5" onClick={buttonsProps.onRemoveItem} />
    </div>
  );
}

function BaseInputTemplate(props: BaseInputTemplateProps) {
  const { schema, type, options, value, onChange } = props;
  const control = {
    ...useControlProps(props),
    value: value ?? "",
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => onChange(target.value || undefined),
  };
  const input = getInputProps(schema, type, options);
  if (input.type !== "text" || schema.type !== "string") return <input {...input} {...control} className="control" />;
  const isJson = schema.format === JSON_FORMAT;
  return (
    <textarea
      {...control}
      rows={isJson ? 4 : 1}
      spellCheck={!isJson}
      placeholder={isJson ? "JSON" : undefined}
      className={clsx(
        "control field-sizing-content max-h-72",
        isJson ? "min-h-20 font-mono text-xs/4.5" : "resize-none",
      )}
    />
  );
}

function CheckboxWidget(props: WidgetProps) {
  return (
    <label className="flex items-center gap-2 font-medium">
      <input
        type="checkbox"
        {...useControlProps(props)}
        aria-required={false}
        checked={props.value === true}
        onChange={({ target }) => props.onChange(target.checked)}
        className="size-3.5 accent-accent-solid"
      />
      {props.schema.title}
    </label>
  );
}

export const THEME: Pick<FormProps, "templates" | "widgets"> = {
  templates: { FieldTemplate, ObjectFieldTemplate, ArrayFieldTemplate, ArrayFieldItemTemplate, BaseInputTemplate },
  widgets: { CheckboxWidget },
};
