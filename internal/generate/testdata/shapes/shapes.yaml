# An API with the shapes that the real servers in these tests lack. shapes_test.go serves it.
openapi: 3.1.0
info: {title: Shapes, version: "1"}
servers: [{url: /v2}]
paths:
  /projects:
    get:
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Project"}}
                  next_cursor: {type: string}
    post:
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Writable"
                - {type: object, properties: {region: {$ref: "#/components/schemas/Region"}}}
      responses: {"201": {$ref: "#/components/responses/Project"}}
  /projects/{projectId}:
    parameters: [{name: projectId, in: path, required: true, schema: {type: integer}}]
    get: {responses: {"200": {$ref: "#/components/responses/Project"}}}
    put:
      requestBody:
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/Writable"
                - {type: object, properties: {listed: {type: boolean}}}
      responses: {"204": {description: Changed.}}
    delete: {responses: {"204": {description: Gone.}}}
  /projects/{projectId}/tickets:
    parameters: [{name: projectId, in: path, required: true, schema: {type: integer}}]
    get:
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "tickets.json#/Ticket"}}
                  next_cursor: {type: string}
    post:
      requestBody: {content: {application/json: {schema: {$ref: "tickets.json#/Ticket"}}}}
      responses:
        "201":
          description: The ticket, with a secret that is not shown again.
          content:
            application/json:
              schema:
                allOf: [{$ref: "tickets.json#/Ticket"}, {type: object, properties: {secret: {type: string}}}]
  /projects/{projectId}/tickets/{ticketId}:
    delete: {responses: {"204": {description: Gone.}}}
components:
  securitySchemes:
    machine: {type: oauth2, flows: {clientCredentials: {tokenUrl: /oauth/token, scopes: {}}}}
  responses:
    Project:
      description: The project.
      content: {application/json: {schema: {type: object, properties: {data: {$ref: "#/components/schemas/Project"}}}}}
  schemas:
    Region: {type: string, enum: [north, south], default: north}
    Writable:
      type: object
      required: [displayName]
      properties:
        displayName: {type: string, description: "A \"name\" with `code`, <script>, ${var.x},\n\n# a heading and */."}
        description: {type: [string, "null"]}
        count: {type: integer, format: int64}
        weight: {type: number, default: 0.1}
        password: {type: string, writeOnly: true}
        tags: {type: array, uniqueItems: true, items: {type: string}}
        labels: {type: object, additionalProperties: {type: string}}
        metadata: {description: Any JSON.}
        look: {type: object, properties: {theme: {type: string}, dense: {type: boolean}}}
        rules:
          type: array
          items:
            type: object
            required: [match]
            properties: {match: {type: string}, verdict: {type: string}, digest: {type: string, readOnly: true}}
        storage:
          oneOf: [{$ref: "#/components/schemas/Disk"}, {$ref: "#/components/schemas/Bucket"}]
    Disk: {type: object, required: [kind], properties: {kind: {const: disk}, label: {type: string}}}
    Bucket: {type: object, required: [kind, label], properties: {kind: {const: bucket}, label: {type: string}}}
    Project:
      allOf:
        - $ref: "#/components/schemas/Writable"
        - type: object
          properties:
            id: {type: integer, format: int64}
            region: {$ref: "#/components/schemas/Region"}
            listed: {type: boolean}
            parent: {$ref: "#/components/schemas/Project"}
