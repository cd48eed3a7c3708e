// Chat logs as model APIs and their SDKs write them, turned into plain turns.

type Json = Record<string, unknown>

/** The session's tool calls so far as `name(arguments)`, by call id or else by name. */
type Calls = Map<unknown, string>

const TOOL_ROLES = /^(?:tool|function)$/i
const CALL_TYPES = /^(?:\w+_call|(?:mcp_)?tool_use|tool-call)$/
const RESULT_TYPES = /^(?:\w+_call_output|(?:mcp_)?tool[-_]result)$/
const ROLE_TYPES = /^(?:human|ai|system|tool)$/
const TEXT_TYPES = /^(?:(?:input_|output_)?text|refusal)$/

/**
 * One turn for each message, so that positions stay. A tool's result is the assistant's turn and
 * quotes its call, without which it would mean little. Images and reasoning are left out.
 */
export function turnsOfLog(messages: unknown): unknown {
  if (!Array.isArray(messages)) return messages
  const calls: Calls = new Map()
  return messages.map((message) => (isObject(message) ? turnOf(withRole(message), calls) : message))
}

/** LangChain gives the role as the type, and ChatGPT's export as the author's. */
function withRole(message: Json): Json {
  if (message.role == null && isObject(message.author))
    return { ...message, role: message.author.role, author: undefined }
  return message.role == null && ROLE_TYPES.test(String(message.type))
    ? { ...message, role: message.type }
    : message
}

function turnOf(message: Json, calls: Calls): Json {
  const content = message.text ?? message.content ?? message.parts ?? message.refusal
  const hasParts = typeof content === 'object' && content !== null
  const parts = hasParts ? [content].flat() : []
  // The Responses API lists calls and results beside the messages; the others put them inside.
  const pieces = [message, ...parts].filter(isObject)

  const made = [message.tool_calls, ...pieces.map(callIn)].flat().filter(isObject)
  for (const call of made) calls.set(keyOf(call), describeCall(call))

  const isTool = TOOL_ROLES.test(String(message.role).trim())
  const inside = pieces.map(resultIn).filter(isObject)
  const results = isTool && inside.length === 0 ? [message] : inside
  const said = isTool ? '' : textOf(content)
  const text = [...results.map((result) => describeResult(result, calls)), said]
    .filter(Boolean)
    .join('\n')

  if (results.length > 0 && !said) return { ...message, role: 'assistant', speaker: 'tool', text }
  const isKnown = content != null || made.length > 0 || message.type === 'reasoning'
  return isKnown && (hasParts || message.text == null) ? { ...message, text } : message
}

function callIn(piece: Json): unknown {
  return CALL_TYPES.test(String(piece.type))
    ? piece
    : (piece.functionCall ?? piece.function_call ?? piece.toolUse ?? invocationIn(piece))
}

function resultIn(piece: Json): unknown {
  return RESULT_TYPES.test(String(piece.type))
    ? piece
    : (piece.functionResponse ?? piece.function_response ?? piece.toolResult ?? invocationIn(piece))
}

/** The AI SDK's UI messages have a call and its result in one part. */
function invocationIn(piece: Json): Json | undefined {
  const [, name] = /^(?:tool-(.+)|dynamic-tool)$/.exec(String(piece.type)) ?? []
  return piece.state === 'output-available' ? { name, ...piece } : undefined
}

function keyOf({
  tool_call_id,
  tool_use_id,
  call_id,
  toolCallId,
  toolUseId,
  id,
  name,
}: Json): unknown {
  return tool_call_id ?? tool_use_id ?? call_id ?? toolCallId ?? toolUseId ?? id ?? name
}

function describeCall(call: Json): string {
  const {
    name,
    toolName,
    arguments: given,
    input,
    args,
  } = isObject(call.function) ? call.function : call
  return `${name ?? toolName}(${asText(given ?? input ?? args)})`
}

function describeResult(result: Json, calls: Calls): string {
  const value = result.text ?? result.content ?? result.output ?? result.response ?? result.result
  const isParts = Array.isArray(value) && value.some((part) => isObject(part) && isText(part))
  const text = isParts ? textOf(value) : asText(value)
  const call = calls.get(keyOf(result)) ?? result.name
  return call ? `${call} returned: ${text}` : text
}

function textOf(content: unknown): string {
  const texts = [content ?? []].flat().flatMap((part) => {
    if (!isObject(part)) return asText(part)
    // ChatGPT's export has the parts inside the content.
    if (Array.isArray(part.parts)) return textOf(part.parts)
    return isText(part) ? asText(wordsIn(part)) : []
  })
  return texts.join('\n')
}

function isText(part: Json): boolean {
  return TEXT_TYPES.test(String(part.type ?? 'text')) && !part.thought && wordsIn(part) != null
}

/** The Assistants API wraps a text once more. */
function wordsIn({ text, refusal }: Json): unknown {
  return isObject(text) ? text.value : (text ?? refusal)
}

function asText(value: unknown): string {
  if (value == null) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
