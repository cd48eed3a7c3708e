// The part of mem0ai/oss that the adapter uses. The package is an optional peer.

export type Method = (...args: unknown[]) => Promise<unknown>

interface Database {
  db?: { close(): void }
}

export interface Mem0 {
  add(messages: { role: string; content: string }[], options: object): Promise<unknown>
  search(text: string, options: object): Promise<unknown>
  getAll(options: object): Promise<unknown>
  // The rest is private in Mem0's types.
  customInstructions?: string
  llm: { generateResponse: Method; openai: { chat: { completions: { create: Method } } } }
  embedder: { embed: Method; embedBatch: Method }
  db: { close(): void }
  vectorStore?: Database
  _entityStore?: Database
}

export interface Mem0Module {
  Memory: new (config: object) => Mem0
}

/** Mem0 has no way to close its files, and Windows cannot remove open ones. */
export function closeFiles(mem0: Mem0): void {
  for (const file of [mem0.db, mem0.vectorStore?.db, mem0._entityStore?.db]) file?.close()
}

/** Mem0 has no setting for it. */
export function setReasoningEffort({ llm }: Mem0, effort: string | undefined): void {
  const { completions } = llm.openai.chat
  const create = completions.create.bind(completions)
  completions.create = (body) => create({ ...Object(body), reasoning_effort: effort })
}
