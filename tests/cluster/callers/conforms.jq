# Prints where answers depart from the API's description, $api, which uses few of JSON Schema's
# keywords. Each input has a method, a path with {} for its parameters, a status and an answer.
def resolved: if has("$ref") then .["$ref"] as $ref | $api | getpath($ref | split("/")[1:]) else . end;

def faults($schema; $at):
  ($schema | resolved) as $schema
  | if $schema.anyOf then [$schema.anyOf[] as $one | [faults($one; $at)]] | select(all(length > 0))[0][]
    elif $schema.type == null then empty
    elif type != ($schema.type | sub("integer"; "number")) or ($schema.type == "integer" and . != floor)
    then "\($at) is \(type), and not \($schema.type)"
    elif type == "array" then .[] | faults($schema.items; $at + "[]")
    elif type == "object" then
      (($schema.required // []) - keys | "\($at) lacks \(.[])"),
      (to_entries[] | .key as $key | .value | faults($schema.properties[$key] // $schema.additionalProperties // {}; "\($at).\($key)"))
    else empty end;

[inputs | . as {$method, $path, $status, $answer}
  | first($api.paths | to_entries[] | select(.key | gsub("{[^}]*}"; "{}") == $path)).value[$method]
  | (.responses[$status] | if . then resolved.content["application/json"].schema else null end) as $schema
  | if $schema then $answer | faults($schema; "\($method) \($path): the answer")
    else "\($method) \($path): status \($status) is not described" end]
| unique[]
