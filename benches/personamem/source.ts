import { dirname, join, relative, resolve, sep } from 'node:path'
import { z } from 'zod'
import { QUESTIONS_PATH, questionsFile, releaseFile } from '../../datasets/catalogue/personamem.ts'
import type { LoadContext } from '../../src/contract/benchmark.ts'
import { pathInside, resolveDataFile } from '../../src/data/paths.ts'

export const SIZES = ['32k', '128k'] as const
export type Size = (typeof SIZES)[number]

export const optionsSchema = z.strictObject({
  /** Which history column to follow in the sample or in the user's own file (`32k`). */
  size: z.enum(SIZES).optional(),
  /** A history's first message spells out the whole persona, which can give answers away. */
  systemMessage: z.enum(['drop', 'keep']).default('drop'),
  /** Histories have no session boundaries, so they are cut after this many messages. */
  sessionMessages: z.int().positive().default(20),
})

export type Options = z.output<typeof optionsSchema>

export interface Source {
  questionsPath: string
  /** The files behind links in the questions file, which cannot lead out of the data set. */
  follow(links: string[]): Promise<string[]>
}

export async function openSource({ path, files, cacheDir }: LoadContext): Promise<Source> {
  if (path) return openFolder(path)
  const folder = join(cacheDir, 'data', 'personamem')
  const fileOf = (link: string) =>
    releaseFile(relative(folder, pathInside(folder, link)).replaceAll(sep, '/'))
  return {
    questionsPath: await files.get(questionsFile),
    follow: async (links) => files.getAll(links.map(fileOf)),
  }
}

async function openFolder(path: string): Promise<Source> {
  const questionsPath = await resolveDataFile(path, [QUESTIONS_PATH, 'benchmark.csv', '*.csv'])
  // In upstream's layout, links start two folders above the file.
  const folder = dirname(resolve(questionsPath)).replace(/[\\/]benchmark[\\/]text$/, '')
  return { questionsPath, follow: async (links) => links.map((link) => pathInside(folder, link)) }
}
