"""The published contract, generated from the Structs: OpenAPI, AsyncAPI and JSON Schema."""
