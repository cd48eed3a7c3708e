import { z } from 'zod'
import { sha256 } from '../support/hash.ts'
import type { ReplyCache } from './cache.ts'
import { type Reply, replySchema } from './exchange.ts'

/** How llama.cpp's `system_fingerprint` starts. */
export const LLAMA_CPP = /^b\d+-/
const SNAPSHOT_DATE = /[-@]20\d\d-?\d\d-?\d\d(?:-v\d+(?::\d+)?)?$/

/** Which model gave a reply, as far as its server tells. */
type Served = Pick<Reply, 'model' | 'weights'>

const entrySchema = replySchema.extend({
  /** Its prompt passed the check for a cut. The first release made none. */
  checked: z.boolean().optional(),
  /** The selection of cases whose refresh put it in another reply's place. */
  refresh: z
    .string()
    .regex(/^[\da-f]{64}$/)
    .optional(),
})
type Entry = z.infer<typeof entrySchema>
const compiledEntrySchema = z.compile(entrySchema)

/** Keeps a run to the replies of one model, whatever its name stands for today. */
export interface ServedModel {
  /** Unknown until the first reply. */
  readonly current: Served | undefined
  /** Stored replies are taken on trust, because the probe failed. */
  readonly isUnconfirmed: boolean
  /** Makes the one probe now, unless the name or a reply has told which model it is. */
  identify(): Promise<void>
  /** Whether a stored reply is this model's. The first question may cost a probe. */
  gave(stored: Served): Promise<boolean>
  /** Whether a reply that has just arrived is this model's. */
  accepts(fresh: Served): boolean
  /** This model's cached reply. */
  find(key: string): Promise<Entry | undefined>
  keep(key: string, reply: Reply): void
  /** Whether a refresh that left out some of this run's cases wrote the entry. */
  wasPicked(entry: Entry): boolean
}

interface ServedModelOptions {
  cases: readonly string[]
  /** Makes one small call, and gives nothing if it fails. */
  probe(): Promise<Served | undefined>
  onOtherModel(now: Served): void
}

export function createServedModel(
  name: string,
  cache: ReplyCache,
  { cases, probe, onOtherModel }: ServedModelOptions,
): ServedModel {
  const picked = new Map<string, boolean>()
  let current: Served | undefined
  let isConfirmed = false
  let probing: Promise<unknown> | undefined
  let selection: string | undefined

  function adopt(served: Served): boolean {
    if (current && !isSameModel(current, served)) return false
    current = { model: current?.model ?? served.model, weights: current?.weights ?? served.weights }
    return true
  }

  function accepts(fresh: Served): boolean {
    const isSame = adopt(fresh)
    isConfirmed ||= isSame
    return isSame
  }

  async function confirm(): Promise<void> {
    if (isConfirmed) return
    probing ??= probe().then((served) => served && accepts(served))
    await probing
  }

  async function gave(stored: Served): Promise<boolean> {
    // A local server answers to any name, so a snapshot's counts only if the reply bore it too.
    const bearsName = !stored.weights && (stored.model ?? name).includes(name.replace(/^.*\//, ''))
    if (SNAPSHOT_DATE.test(name) && bearsName) return accepts(stored)
    await confirm()
    return adopt(stored)
  }

  const read = (key: string): Entry | undefined => cache.get(key, compiledEntrySchema)
  /** Where a reply goes when another model takes its key, so that swapping back costs nothing. */
  const keyAside = (key: string, { model, weights }: Served): string =>
    sha256(JSON.stringify([key, model, weights]))

  return {
    get current() {
      return current
    },
    get isUnconfirmed() {
      return !isConfirmed
    },
    accepts,
    gave,
    async identify() {
      if (!SNAPSHOT_DATE.test(name)) await confirm()
    },
    async find(key) {
      const entry = cache.mode === 'use' ? read(key) : undefined
      if (!entry || (await gave(entry))) return entry
      onOtherModel(current as Served)
      return read(keyAside(key, current as Served))
    },
    keep(key, reply) {
      const held = read(key)
      const isOtherModel = held && !isSameModel(held, reply)
      if (isOtherModel) cache.set(keyAside(key, held), held)
      const earlier = isOtherModel ? read(keyAside(key, reply)) : held
      const isReplacing = earlier && cache.mode === 'refresh'
      if (isReplacing) selection ??= cache.saveSelection(cases)
      cache.set(key, { checked: true, refresh: isReplacing ? selection : undefined, ...reply })
    },
    wasPicked({ refresh }) {
      if (refresh && !picked.has(refresh)) {
        const refreshed = new Set(cache.readSelection(refresh))
        picked.set(refresh, !cases.every((id) => refreshed.has(id)))
      }
      return picked.get(refresh ?? '') === true
    },
  }
}

/** What either side does not say cannot differ. */
function isSameModel(a: Served, b: Served): boolean {
  const agree = (field: keyof Served): boolean => !a[field] || !b[field] || a[field] === b[field]
  return agree('model') && agree('weights')
}

export function describeServed({ model, weights }: Served): string {
  return weights ? `${model} (${weights})` : String(model)
}

const listedSchema = z.object({
  id: z.string(),
  created: z.number().optional(),
  root: z.string().nullish(),
  meta: z.object({ n_params: z.number(), size: z.number() }).nullish(),
})
const listingSchema = z.object({ data: z.array(listedSchema) })

/** The fingerprints of servers that let any weights go by any name, and what their lists give away. */
const SERVERS: [RegExp, (listed: z.infer<typeof listedSchema>) => string | null | undefined][] = [
  [LLAMA_CPP, ({ meta }) => meta && `${meta.n_params} parameters in ${meta.size} bytes`],
  [/^fp_ollama$/, ({ created }) => `modified at ${created}`],
  [/^vllm/, ({ root }) => root],
]

/** Tells apart models that are served under one name, where the server makes that possible. */
export async function weightsOf(
  { model, systemFingerprint }: Reply,
  listModels: () => Promise<unknown>,
): Promise<string | undefined> {
  const [, describe] = SERVERS.find(([pattern]) => pattern.test(systemFingerprint ?? '')) ?? []
  if (!describe) return undefined
  // A paid reply must not be lost over this.
  const models = listingSchema.safeParse(await listModels().catch(() => {})).data?.data ?? []
  const listed =
    models.length === 1
      ? models[0]
      : models.find(({ id }) => id === model || id === `${model}:latest`)
  return (listed && describe(listed)) ?? undefined
}
