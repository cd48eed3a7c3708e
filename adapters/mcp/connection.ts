// One session with an MCP server, through the official SDK, and the server's process if it is ours.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import {
  type Call,
  CallError,
  type Child,
  type ChildOptions,
  fetchUrl,
  importPeer,
  kindOfStatus,
  messageOf,
  packageVersion,
  startChild,
  startServer,
  UserError,
} from '../../src/kit.ts'
import type { Launch } from '../shared/launch.ts'
import { fill, type Step, type Tool, type Values } from './mapping.ts'
import { type Reply, unexpected } from './results.ts'

const SDK = '@modelcontextprotocol/sdk'
/** The SDK's own limit is a minute. The call's signal is the deadline here. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 }

type ClientModule = typeof import('@modelcontextprotocol/sdk/client/index.js')
type HttpModule = typeof import('@modelcontextprotocol/sdk/client/streamableHttp.js')

export interface Connection {
  version?: string
  listTools(call: Call): Promise<Tool[]>
  call(step: Step, values: Values, call: Call): Promise<Reply>
  close(): Promise<void>
}

interface Link {
  transport: Transport
  child?: Child
}

/** `scope` fills `{scope}` in the command, for a process that has one scope to itself. */
export async function connect(
  launch: Launch,
  scope: string,
  { signal }: Call,
): Promise<Connection> {
  const sdk = await importPeer<ClientModule>(`${SDK}/client/index.js`, SDK)
  const client = new sdk.Client({ name: 'memtrial', version: packageVersion })
  const folder = await mkdtemp(join(tmpdir(), 'memtrial-mcp-'))
  let child: Child | undefined

  async function close(): Promise<void> {
    await client.close()
    await child?.stop()
    await rm(folder, { recursive: true, force: true })
  }

  async function request<Result>(what: string, signal: AbortSignal, sent: () => Promise<Result>) {
    try {
      return await sent()
    } catch (cause) {
      signal.throwIfAborted()
      const failure = failureOf(what, cause)
      throw child ? await child.explain(failure) : failure
    }
  }

  try {
    const link = await reach(fill(launch, { scope, folder }))
    child = link.child
    await request('The MCP handshake', signal, () =>
      client.connect(link.transport, { ...NO_TIMEOUT, signal }),
    )
  } catch (error) {
    await close()
    if (!signal.aborted) throw error
    const problem =
      'The MCP server did not answer in time. One that serves HTTP needs the option `url`.'
    throw new CallError('transient', [problem, ...(child?.lastLines() ?? [])].join('\n'))
  }
  const { name, version } = client.getServerVersion() ?? {}
  return {
    version: name && `${name} ${version}`,
    listTools: ({ signal }) => request('Listing the tools', signal, () => allTools(client, signal)),
    async call(step, values, { signal }) {
      const params = { name: step.tool, arguments: fill(step.arguments, { ...values, folder }) }
      const result = await request(`The tool ${step.tool}`, signal, () =>
        client.callTool(params, undefined, { ...NO_TIMEOUT, signal }),
      )
      return replyOf(step, result as CallToolResult)
    },
    close,
  }
}

async function reach(launch: Launch): Promise<Link> {
  const { command, url, headers } = launch
  if (command && !url) return overStdio({ ...launch, command })
  if (!url) throw new UserError('The mcp adapter needs the option `command`, `url`, or both.')
  const sdk = await importPeer<HttpModule>(`${SDK}/client/streamableHttp.js`, SDK)
  const started = command ? await startServer({ ...launch, command, url }) : undefined
  const transport = new sdk.StreamableHTTPClientTransport(new URL(started?.url ?? url), {
    requestInit: { headers },
    fetch: fetchUrl as unknown as FetchLike,
  })
  // A reply that the server had begun to stream would otherwise be awaited until the deadline.
  started?.child.ended.then(() => transport.close())
  return { transport, child: started?.child }
}

/** The SDK's own transport would start the process, and leave it behind after a crash. */
function overStdio(options: ChildOptions): Link {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => child.send(JSON.stringify(message)),
    close: async () => transport.onclose?.(),
  }
  const child = startChild({
    ...options,
    onMessage(line) {
      try {
        const message = JSON.parse(line)
        if (message.jsonrpc) transport.onmessage?.(message)
        return Boolean(message.jsonrpc)
      } catch {
        // Servers print banners and logs here too.
        return false
      }
    },
  })
  child.ended.then(transport.close)
  return { transport, child }
}

async function allTools(client: Client, signal: AbortSignal, cursor?: string): Promise<Tool[]> {
  const { tools, nextCursor } = await client.listTools({ cursor }, { ...NO_TIMEOUT, signal })
  return nextCursor ? [...tools, ...(await allTools(client, signal, nextCursor))] : tools
}

function failureOf(what: string, cause: unknown): CallError {
  // The SDK has an HTTP status and a JSON-RPC code, which is negative, in the same field.
  const { code, cause: reason } = Object(cause)
  const status = code >= 400 ? Number(code) : undefined
  const message = `${what} failed: ${messageOf(cause)}${reason ? ` (${messageOf(reason)})` : ''}`
  return new CallError(status ? kindOfStatus(status) : 'transient', message, { status, cause })
}

/** With `expect`, the text alone says whether the call has worked. */
function replyOf({ tool, expect }: Step, result: CallToolResult): Reply {
  const texts = result.content.flatMap((block) => (block.type === 'text' ? block.text : []))
  const reply = { texts, structured: result.structuredContent }
  if (expect ? expect.test(texts.join('\n')) : !result.isError) return reply
  if (!result.isError) throw unexpected(`The reply of ${tool} does not match \`expect\`.`, reply)
  throw new CallError('transient', unexpected(`The tool ${tool} failed.`, reply).message)
}
