import type { DataFile } from '../../src/contract/benchmark.ts'

const DATA =
  'https://huggingface.co/datasets/bowen-upenn/PersonaMem-v2/resolve/ed956dea41521fc4499acbc63f966e0fd3c053ba'

/** The histories that the questions link to are pinned by the revision alone. */
export function releaseFile(path: string): DataFile {
  const url = `${DATA}/${path.split('/').map(encodeURIComponent).join('/')}`
  return { path: `personamem/${path}`, url, licence: 'CC BY 4.0' }
}

export const QUESTIONS_PATH = 'benchmark/text/benchmark.csv'

export const questionsFile: DataFile = {
  ...releaseFile(QUESTIONS_PATH),
  sha256: '95f2a8a324aab7baf2af937feae12731369e2abf7cad5ab3e170594cb25a3e52',
}
