// npm run docs:openapi: prints the OpenAPI document of the `http` adapter, from its own schemas.
import { z } from 'zod'
import { MODELS, ROUTES, type Route } from '../adapters/http/protocol.ts'

const pathOf = (id: string): string => `#/components/schemas/${id}`
const idOf = (route: string, part: string): string =>
  route.replace(/^./, (first) => first.toUpperCase()) + part
const bodyOf = (id: string): object => ({
  content: { 'application/json': { schema: { $ref: pathOf(id) } } },
})

function operationOf(name: string, { summary, isRequired, request, reply }: Route): object {
  return {
    operationId: name,
    summary,
    ...(request && { requestBody: { required: true, ...bodyOf(idOf(name, 'Request')) } }),
    responses: {
      200: { description: 'Done.', ...(reply && bodyOf(idOf(name, 'Reply'))) },
      ...(!isRequired && { 404: { description: 'The server does not offer this route.' } }),
      429: { description: 'Refused unread. It is sent again, after Retry-After if that is set.' },
      default: { description: 'A failure, which is reported with its body and never scored.' },
    },
  }
}

function schemasOf(routes: [string, Route][]): object {
  const registry = z.registry<{ id: string }>()
  for (const [id, schema] of Object.entries(MODELS)) registry.add(schema, { id })
  for (const [name, { request, reply }] of routes) {
    if (request) registry.add(request, { id: idOf(name, 'Request') })
    // Two routes share a reply, and a registry has one name for each schema.
    if (reply) registry.add(reply.clone(reply.def), { id: idOf(name, 'Reply') })
  }
  const { schemas } = z.toJSONSchema(registry, { io: 'input', uri: pathOf })
  return Object.fromEntries(
    Object.entries(schemas).map(([id, { $schema: _schema, $id: _id, ...rest }]) => [id, rest]),
  )
}

export function openApiDocument(): object {
  const routes = Object.entries<Route>(ROUTES)
  const paths = routes.map(([name, route]) => [
    `/${name}`,
    { [route.request ? 'post' : 'get']: operationOf(name, route) },
  ])
  return {
    openapi: '3.1.0',
    info: {
      title: 'A memory system for memtrial',
      description: 'The routes that the `http` adapter calls. Only /add and /search are required.',
      version: '1',
    },
    paths: Object.fromEntries(paths),
    components: { schemas: schemasOf(routes) },
  }
}

if (process.argv.includes('--print')) console.log(JSON.stringify(openApiDocument(), null, 2))
