import { z } from 'zod'
import type { Call, Downloads } from '../../src/kit.ts'
import { batches, createHttp, importPeer, messageOf, UserError } from '../../src/kit.ts'
import {
  DEFAULT_EMBEDDER,
  type Endpoint,
  type embedderOptions,
  endpointOf,
  isLocal,
  modelsFolder,
} from '../shared/options.ts'

const DEFAULT_LOCAL_MODEL = 'Xenova/all-MiniLM-L6-v2'
const BATCH_SIZE = 32

export interface Embedder {
  model: string
  embed(texts: string[], call: Call): Promise<number[][]>
}

type Extractor = (text: string, options: object) => Promise<{ data: Float32Array }>

interface Transformers {
  pipeline(task: 'feature-extraction', model: string, options: object): Promise<Extractor>
}

export async function createEmbedder(
  options: z.output<typeof embedderOptions>,
  downloads: Downloads,
): Promise<Embedder> {
  return isLocal(options)
    ? local(options.model ?? DEFAULT_LOCAL_MODEL, downloads)
    : remote(endpointOf('lancedb', options, DEFAULT_EMBEDDER))
}

function remote({ model, baseUrl, apiKey }: Endpoint): Embedder {
  const http = createHttp({
    service: 'The embedding model',
    baseUrl,
    headers: { authorization: `Bearer ${apiKey}` },
    keyCure: 'Check OPENAI_API_KEY, or the option embedder.apiKey.',
  })
  const item = z.object({ index: z.int(), embedding: z.array(z.number()).min(1) })
  return {
    model,
    async embed(texts, call) {
      const vectors: number[][] = []
      for (const input of batches(texts, BATCH_SIZE)) {
        const reply = z.object({ data: z.array(item).length(input.length) })
        const body = { model, input }
        const { data } = await http(
          { method: 'POST', path: '/embeddings', body, reply, idempotent: true },
          call,
        )
        vectors.push(...data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding))
      }
      return vectors
    },
  }
}

async function local(model: string, downloads: Downloads): Promise<Embedder> {
  const { pipeline } = await importPeer<Transformers>('@huggingface/transformers')
  const { offline = false } = downloads
  const settings = { dtype: 'fp32', cache_dir: modelsFolder(downloads), local_files_only: offline }
  const extract = await pipeline('feature-extraction', model, settings).catch((error) => {
    const cure = offline
      ? 'Run once without MEMTRIAL_OFFLINE to download it.'
      : "It must be an ONNX model on Hugging Face; for an API's model set embedder.provider to openai."
    throw new UserError(`The embedding model ${model} did not load: ${messageOf(error)} ${cure}`)
  })
  return {
    model,
    async embed(texts) {
      const vectors: number[][] = []
      // One at a time: on a CPU, padding a batch costs more than batching saves.
      for (const text of texts) {
        const { data } = await extract(text, { pooling: 'mean', normalize: true })
        vectors.push(Array.from(data))
      }
      return vectors
    },
  }
}
