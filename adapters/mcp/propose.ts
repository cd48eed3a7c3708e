// Guesses a mapping from the names of a server's tools and of their arguments. It calls none.
import { shorten } from '../../src/kit.ts'
import type { Options, Tool, Values } from './mapping.ts'

const MAX_DESCRIPTION_CHARACTERS = 90
// In each list, the likeliest comes first.
const ADD_VERBS = ['add', 'store', 'remember', 'retain', 'save', 'write', 'create']
const SEARCH_VERBS = ['search', 'recall', 'retrieve', 'query', 'find']
const TEXT = ['content', 'text', 'memory', 'information', 'episode_body', 'data', 'messages']
const QUERY = ['query', 'question', 'q', 'text']
const LIMIT = ['limit', 'top_k', 'topK', 'k', 'n_results', 'max_results', 'page_size']
const SCOPE = ['user_id', 'userId', 'namespace', 'group_id', 'bank_id', 'collection_name', 'tags']
const FORMAT = ['output_format', 'response_format', 'format']

const argumentsOf = (tool: Tool): string[] => Object.keys(tool.inputSchema.properties ?? {})
const firstOf = (names: string[], tool: Tool): string | undefined =>
  names.find((name) => argumentsOf(tool).includes(name))

/** The server's tools, and options to start from. */
export function describeTools(tools: Tool[], { command }: Options): string {
  const lines = tools.flatMap((tool) => {
    const summary = shorten(
      tool.description?.trim().split('\n')[0] ?? '',
      MAX_DESCRIPTION_CHARACTERS,
    )
    return [
      `  ${tool.name}(${argumentsOf(tool).join(', ')})`,
      ...(summary ? [`      ${summary}`] : []),
    ]
  })
  const proposal = propose(tools)
  const advice = !proposal
    ? ['None of them plainly adds or searches. See docs/adapters/mcp.md for the options.']
    : [
        'This is a guess from their names. Add it to the options, and check again:',
        JSON.stringify(proposal, null, 2),
        ...(proposal.isolation ? [isolationAdvice(command !== undefined)] : []),
      ]
  const heading =
    'The mcp adapter needs the options `add` and `search`. The server has these tools:'
  return [heading, '', ...lines, '', ...advice].join('\n')
}

function isolationAdvice(hasCommand: boolean): string {
  const first = hasCommand ? 'Have' : 'Give the `command` that starts the server, and have'
  return `No argument seems to keep scopes apart, so each gets a process. ${first} it keep its data in {folder}, through \`command\` or \`env\`.`
}

function propose(tools: Tool[]): Values | undefined {
  const writers = tools.filter(({ annotations }) => !annotations?.readOnlyHint)
  const add = choose(writers, ADD_VERBS, TEXT)
  const search = choose(tools, SEARCH_VERBS, QUERY)
  if (!add || !search) return undefined
  const scope = SCOPE.find((name) => [add, search].every((tool) => firstOf([name], tool)))
  const scopes = scope ? [scope] : []
  return {
    ...(!scope && { isolation: 'process' }),
    add: stepOf(add, '{id}', [
      [TEXT, firstOf(TEXT, add) === 'messages' ? '{messages}' : '{text}'],
      [scopes, '{scope}'],
      [['directory', 'folder'], '{scope}'],
    ]),
    search: stepOf(search, '{query}', [
      [QUERY, '{query}'],
      [LIMIT, '{topK}'],
      [scopes, '{scope}'],
      [FORMAT, 'json'],
    ]),
  }
}

/** Among the tools with the likeliest verb, the one with the most arguments is the general one. */
function choose(tools: Tool[], verbs: string[], needed: string[]): Tool | undefined {
  const able = tools
    .filter((tool) => firstOf(needed, tool))
    .sort((a, b) => argumentsOf(b).length - argumentsOf(a).length)
  return verbs
    .map((verb) => able.find(({ name }) => name.toLowerCase().includes(verb)))
    .find(Boolean)
}

function stepOf(tool: Tool, otherRequired: string, wanted: [string[], string][]): Values {
  const { properties = {}, required = [] } = tool.inputSchema
  const chosen = wanted.flatMap(([names, value]) => {
    const name = firstOf(names, tool)
    if (!name) return []
    const isList = value === '{scope}' && JSON.stringify(properties[name]).includes('"array"')
    return [[name, isList ? [value] : value]]
  })
  const others = required.map((name) => [name, otherRequired])
  return { tool: tool.name, arguments: Object.fromEntries([...others, ...chosen]) }
}
