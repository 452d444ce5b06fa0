import type { ComponentProps } from "react";
import { Boundary } from "../../ui/boundary.tsx";
import { lazyNamed } from "../../ui/lazy-named.ts";

const SchemaForm = lazyNamed(() => import("./schema-form.tsx"), "SchemaForm");

/** A form for a JSON Schema. The form library loads on first use. */
export function LazySchemaForm(props: ComponentProps<typeof SchemaForm>) {
  return (
    <Boundary name="The form" resetKey={props.schema}>
      <SchemaForm {...props} />
    </Boundary>
  );
}
