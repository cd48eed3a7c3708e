import {
  type Call,
  defineAdapter,
  type Session,
  type Store,
  transcript,
  UserError,
  withDate,
  withSpeaker,
} from '../src/kit.ts'
import { type Connection, connect } from './mcp/connection.ts'
import {
  checkMapping,
  checkTools,
  type Mapping,
  type Options,
  optionsSchema,
  type Step,
  type Values,
} from './mcp/mapping.ts'
import { describeTools } from './mcp/propose.ts'
import { readMemories } from './mcp/results.ts'
import { probeScope, startingCall } from './shared/launch.ts'

const MARKER = 'Zorblatt'
const MARKED: Session = {
  id: 'probe',
  time: '2020-01-01T12:00:00.000Z',
  turns: [{ id: 'probe0', role: 'user', text: `I have a parrot, and its name is ${MARKER}.` }],
}

export default defineAdapter({
  name: 'mcp',
  about: {
    summary: 'Any MCP server with tools that add and search, over stdio or streamable HTTP',
    kind: 'self-hosted',
    methods: ['clear'],
    verified: {
      against: 'real',
      detail: 'basic-memory 0.24.1 with a scripted embedder, and mcp-memory-service 12.4.0',
    },
  },
  traits: { dates: 'text', readiness: 'immediate' },
  options: optionsSchema,
  async create(options) {
    const { add, search, isolation, cwd } = options
    if (!add || !search) throw new UserError(await describeServer(options))
    const mapping = { ...options, add, search }
    checkMapping(mapping)

    const { id } = probeScope()
    const first = await connect(mapping, id, startingCall(options))
    const shared = isolation === 'argument' ? first : undefined
    const open = async (scope: string, call: Call): Promise<Store> =>
      openStore(mapping, shared ?? (await connect(mapping, scope, call)), scope, call)
    try {
      const call = startingCall(options)
      checkTools(mapping, await first.listTools(call))
      const marked = await openStore(mapping, first, id, call)
      await checkIsolation(marked, () => open(probeScope().id, call), call)
    } catch (error) {
      await first.close()
      throw error
    }
    return {
      version: first.version,
      sources: cwd ? [cwd] : [],
      // Those that memtrial starts may keep their data in memory, or in a temporary folder.
      traits: { persistent: !options.command },
      open: (scope, call) => open(scope.id, call),
      close: shared?.close,
    }
  },
})

async function describeServer(options: Options): Promise<string> {
  const call = startingCall(options)
  const connection = await connect(options, probeScope().id, call)
  try {
    return describeTools(await connection.listTools(call), options)
  } finally {
    await connection.close()
  }
}

async function openStore(
  mapping: Mapping,
  connection: Connection,
  scope: string,
  call: Call,
): Promise<Store> {
  const { open, add, flush, search, clear } = mapping
  const close = mapping.isolation === 'process' ? connection.close : undefined
  const perform = async (step: Step, call: Call, values?: Values): Promise<void> => {
    await connection.call(step, { ...values, scope }, call)
  }
  try {
    if (open) await perform(open, call)
  } catch (error) {
    await close?.()
    throw error
  }
  return {
    async add(session, call) {
      for (const values of entriesOf(session, add.per)) await perform(add, call, values)
    },
    async search({ text, topK }, call) {
      const reply = await connection.call(search, { scope, query: text, topK }, call)
      return readMemories(reply, search.results).slice(0, topK)
    },
    flush: flush && ((call) => perform(flush, call)),
    clear: clear && ((call) => perform(clear, call)),
    close,
  }
}

/** The values of the placeholders, for each call that adds a part of the session. */
function entriesOf(session: Session, per: Mapping['add']['per']): Values[] {
  const { id: sessionId, time } = session
  const said = session.turns.map((turn) => ({
    id: turn.id,
    text: withDate(withSpeaker(turn), session),
    // A named speaker is a person, and many servers learn only from the user.
    role: turn.speaker ? 'user' : turn.role,
  }))
  const messagesOf = (turns: typeof said) =>
    turns.map(({ role, text }) => ({ role, content: text }))
  if (per === 'turn') {
    return said.map((turn) => ({
      id: turn.id,
      text: turn.text,
      sessionId,
      time,
      messages: messagesOf([turn]),
    }))
  }
  const whole = {
    id: sessionId,
    text: transcript(session),
    sessionId,
    time,
    messages: messagesOf(said),
  }
  return said.length > 0 ? [whole] : []
}

/** A server may ignore the argument, and processes may share a database. Only a trial tells. */
async function checkIsolation(
  marked: Store,
  open: () => Promise<Store>,
  call: Call,
): Promise<void> {
  const stores = [marked]
  try {
    await marked.add(MARKED, call)
    await marked.flush?.(call)
    const other = await open()
    stores.push(other)
    const hits = await other.search({ text: 'parrot', topK: 10 }, call)
    if (!hits.some(({ text }) => text.includes(MARKER))) return
    throw new UserError(
      'This set-up cannot keep scopes apart: what was added to one came back from another. Put ' +
        '{scope} in an argument that the server filters by. Or set "isolation": "process", and ' +
        'have the server keep its data in {folder}, through `command` or `env`.',
    )
  } finally {
    await Promise.allSettled(stores.map(async (store) => store.clear?.(call)))
    await Promise.all(stores.map((store) => store.close?.(call)))
  }
}
