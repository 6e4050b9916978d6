# The API behind the resource that `tfdev new --client http` writes. It has one field of each usual sort.
openapi: 3.0.3
info: {title: Example, version: "1"}
paths:
  /examples:
    get:
      parameters: [{name: page, in: query, schema: {type: integer}}]
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Example"}}}}
    post:
      requestBody: &body {content: {application/json: {schema: {$ref: "#/components/schemas/Example"}}}}
      responses: &one
        "200": {description: The object., content: {application/json: {schema: {$ref: "#/components/schemas/Example"}}}}
  /examples/{id}:
    get: {responses: *one}
    patch:
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                description: {type: string}
                labels: {type: object, additionalProperties: {type: string}}
                password: {type: string}
      responses: *one
    delete: {responses: {"204": {description: It is gone.}}}
components:
  schemas:
    Example:
      type: object
      required: [name]
      properties:
        id: {type: string, readOnly: true, description: The identifier that the API gave the object.}
        name: {type: string, description: Its name.}
        description: {type: string, description: Any text.}
        region: {type: string, enum: [eu, us], default: eu, description: Where it is kept.}
        labels: {type: object, additionalProperties: {type: string}, description: Any keys and values.}
        password: {type: string, writeOnly: true, description: A secret that the API never returns.}
        created_at: {type: string, readOnly: true, description: When it was created.}
