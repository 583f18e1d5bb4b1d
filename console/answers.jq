# From the API's OpenAPI description to answers.d.ts: a TypeScript type for each of its schemas.
def typescript:
  if .["$ref"] then .["$ref"] | split("/")[-1]
  elif .anyOf then .anyOf | map(typescript) | join(" | ")
  elif .items then "Array<\(.items | typescript)>"
  elif .additionalProperties then "{ [key: string]: \(.additionalProperties | typescript) }"
  elif .properties then
    (.required // []) as $required
    | .properties
    | to_entries
    | map("  \(.key)\(if .key | IN($required[]) then "" else "?" end): \(.value | typescript);\n")
    | "{\n\(add)}"
  else .type | sub("integer"; "number") end;

"// Made by tests/lint from `stenant serve --openapi`. Times are seconds since the epoch.",
(.components.schemas | to_entries[] | "export type \(.key) = \(.value | typescript);")
