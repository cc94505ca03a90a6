"""What in a new OpenAPI document would break a program that was written against an old one."""

import math

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def breaks(old, new):
    comparison = _Comparison(old, new)
    for path, operations in old["paths"].items():
        for method, operation in operations.items():
            present = new["paths"].get(path, {}).get(method)
            faults = comparison.operation(operation, present) if present else ["is gone"]
            yield from (f"{method.upper()} {path} {fault}" for fault in faults)


class _Comparison:
    def __init__(self, old, new):
        self._old, self._new = old, new

    def operation(self, old, new):
        yield from self._schema(_parameters(old), _parameters(new), "parameters", is_sent=True)
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield "needs a body"
        yield from self._content(old_body, new_body, "body", is_sent=True)
        for status, reply in old["responses"].items():
            if status not in new["responses"]:
                yield f"{status} is gone"
            yield from self._content(reply, new["responses"].get(status, {}), status, is_sent=False)

    def _content(self, old, new, where, is_sent):
        for media_type, content in old.get("content", {}).items():
            if (present := new.get("content", {}).get(media_type)) is None:
                yield f"{where} is no longer {media_type}"
            else:
                yield from self._schema(content.get("schema", {}), present.get("schema", {}), where, is_sent)

    def _schema(self, old, new, where, is_sent):
        olds, news = _shapes(old, self._old), _shapes(new, self._new)
        old_types = {shape.get("type") for shape in olds}
        if not is_sent and None not in old_types:
            for kind in {shape.get("type") for shape in news} - old_types:
                yield f"{where} may now be {kind or 'anything'}"
        for shape in olds:
            tries = [
                list(self._shape(shape, each, where, is_sent))
                for each in news
                if each.get("type") == shape.get("type") or shape.get("type") is None
            ]
            if tries:
                yield from min(tries, key=len)
            elif is_sent and all("type" in each for each in news):
                yield f"{where} no longer takes {shape['type']}"

    def _shape(self, old, new, where, is_sent):
        fields = new.get("properties", {})
        for name, field in old.get("properties", {}).items():
            if name in fields:
                yield from self._schema(field, fields[name], f"{where}.{name}", is_sent)
            else:
                yield f"{where}.{name} is gone"
        if "items" in old:
            yield from self._schema(old["items"], new.get("items", {}), f"{where}[]", is_sent)
        before, now = set(old.get("required", ())), set(new.get("required", ()))
        if not is_sent:
            yield from (f"{where}.{name} may be missing" for name in (before - now) & fields.keys())
        else:
            yield from (f"{where}.{name} is now required" for name in now - before)
            if any(new.get(key, -math.inf) > old.get(key, -math.inf) for key in _FLOORS) or any(
                new.get(key, math.inf) < old.get(key, math.inf) for key in _CEILINGS
            ):
                yield f"{where} has a tighter limit"
        if "enum" in new and not set(old.get("enum", ["anything"] * is_sent)) <= set(new["enum"]):
            yield f"{where} has lost a value"


def _parameters(operation):
    parameters = operation.get("parameters", ())
    return {
        "type": "object",
        "properties": {each["name"]: each["schema"] for each in parameters},
        "required": [each["name"] for each in parameters if each.get("required")],
    }


def _shapes(schema, document):
    if "$ref" in schema:
        return _shapes(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return [shape for choice in choices for shape in _shapes(choice, document)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": kind} for kind in schema["type"]]
    return [schema]
