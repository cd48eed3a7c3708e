import { readFileSync } from 'node:fs'
import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { matchPath } from '../quick/adapters/kit/router.ts'
import { sharedPath } from './shared.ts'

/**
 * Holds a double's recorded requests, and its successful replies, against a vendor's OpenAPI file.
 * Returns one line per departure. A field or parameter that the file does not name is a departure,
 * even where JSON Schema would allow it. `prefix` is what the file's paths have before the double's.
 */
export function departuresFrom(fileName, requests, { prefix = '' } = {}) {
  if (requests.length === 0) return ['no request was recorded']
  const spec = JSON.parse(readFileSync(sharedPath('backends', 'openapi', fileName), 'utf8'))
  const check = createChecker(spec)
  const departures = requests.flatMap((request) => {
    const name = `${request.method} ${prefix}${request.path}`
    const found = findOperation(spec, request.method, prefix + request.path)
    if (!found) return [`${name}: no such operation`]
    return checkExchange(check, found, request).map((line) => `${found.name}: ${line}`)
  })
  return [...new Set(departures)]
}

function findOperation(spec, method, path) {
  const byLiteralsFirst = Object.keys(spec.paths).sort(
    (a, b) => a.split('{').length - b.split('{').length,
  )
  for (const template of byLiteralsFirst) {
    const item = spec.paths[template]
    const operation = item[method.toLowerCase()]
    const params = operation && matchPath(template, path)
    if (!params) continue
    const parameters = [...(item.parameters ?? []), ...(operation.parameters ?? [])]
    return { name: `${method} ${template}`, operation, parameters, params }
  }
}

function checkExchange(check, { operation, parameters, params }, request) {
  const declared = parameters.map(check.resolve)
  return [
    ...check.text('path', parameterSchema(declared, 'path'), params),
    ...check.text('query', parameterSchema(declared, 'query'), request.query),
    ...checkBody(check, check.resolve(operation.requestBody), request),
    ...checkReply(check, operation.responses, request),
  ]
}

function parameterSchema(parameters, place) {
  const here = parameters.filter((parameter) => parameter.in === place)
  const nameOf = ({ name }) => (place === 'path' ? name.replace(/\W/g, '_') : name)
  return {
    type: 'object',
    properties: Object.fromEntries(here.map((one) => [nameOf(one), one.schema ?? {}])),
    required: here.filter(({ required }) => required).map(nameOf),
    additionalProperties: false,
  }
}

function checkBody(check, requestBody, { body, headers }) {
  if (body === undefined) return requestBody?.required ? ['the body is missing'] : []
  const [type] = (headers['content-type'] ?? '').split(';')
  const content = requestBody?.content?.[type]
  if (!content) return [`takes no ${type} body`]
  return check[type.includes('form') ? 'text' : 'json']('body', content.schema ?? {}, body)
}

function checkReply(check, responses, { status, reply }) {
  if (status >= 400) return []
  const response = check.resolve(responses[status] ?? responses['2XX'] ?? responses.default)
  if (!response) return [`never answers ${status}`]
  const schema = response.content?.['application/json']?.schema
  return schema ? check.json('reply', schema, reply) : []
}

function createChecker(spec) {
  const resolve = (node) => {
    if (!node?.$ref) return node
    const steps = node.$ref.split('/').slice(1)
    return resolve(steps.reduce((parent, step) => parent[step], spec))
  }
  const validator = (options) => {
    const ajv = addFormats(new Ajv({ strict: false, allErrors: true, logger: false, ...options }))
    ajv.addSchema({ components: toJsonSchema(spec.components ?? {}) }, 'spec')
    const compiled = new Map()
    return (where, schema, value) => {
      const key = JSON.stringify(schema)
      if (!compiled.has(key)) compiled.set(key, ajv.compile(toJsonSchema(schema)))
      const validate = compiled.get(key)
      // A copy without undefined fields, as on the wire; coercion also rewrites it.
      const data = JSON.parse(JSON.stringify(value ?? null))
      validate(data)
      const invalid = (validate.errors ?? []).map(
        ({ instancePath, message, params }) =>
          `${where}${instancePath} ${message} ${params.additionalProperty ?? ''}`,
      )
      const unnamed = unnamedFields(resolve, [schema], data, where)
      return [...invalid, ...unnamed].map((line) => line.trim())
    }
  }
  return { resolve, json: validator({}), text: validator({ coerceTypes: 'array' }) }
}

/** Rewrites what OpenAPI 3.0 spells in its own way, and points references at the whole file. */
function toJsonSchema(node) {
  if (Array.isArray(node)) return node.map(toJsonSchema)
  if (node === null || typeof node !== 'object') return node
  const isFlag = ([key, value]) =>
    typeof value === 'boolean' && /^(nullable|exclusiveM(in|ax)imum)$/.test(key)
  const entries = Object.entries(node).filter((entry) => !isFlag(entry))
  const schema = Object.fromEntries(entries.map(([key, value]) => [key, toJsonSchema(value)]))
  if (typeof node.$ref === 'string') schema.$ref = `spec${node.$ref}`
  return node.nullable === true ? { anyOf: [schema, { type: 'null' }] } : schema
}

function unnamedFields(resolve, schemas, value, where) {
  if (value === null || typeof value !== 'object') return []
  const alternatives = schemas.flatMap((schema) => flatten(resolve, schema))
  if (Array.isArray(value)) {
    const items = alternatives.flatMap((schema) => schema.items ?? [])
    return value.flatMap((item) => unnamedFields(resolve, items, item, `${where}[]`))
  }
  const isOpen = alternatives.some((schema) => schema.additionalProperties)
  const named = alternatives.flatMap((schema) => schema.properties ?? [])
  return Object.entries(value).flatMap(([field, inner]) => {
    const own = named.flatMap((properties) => properties[field] ?? [])
    if (own.length > 0) return unnamedFields(resolve, own, inner, `${where}/${field}`)
    return isOpen || named.length === 0 ? [] : [`${where}/${field} is not in the schema`]
  })
}

function flatten(resolve, node) {
  const schema = resolve(node)
  const parts = [schema.allOf, schema.anyOf, schema.oneOf].flatMap((list) => list ?? [])
  return [schema, ...parts.flatMap((part) => flatten(resolve, part))]
}
