import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { type Memory, UserError, writeAtomically } from '../../src/kit.ts'
import { indexOf } from './chunks.ts'
import type { Note } from './notes.ts'
import type { Setup } from './setup.ts'

const FORMAT_VERSION = 1
const FILE = 'corpus.json'

/** What OpenClaw was given, so that its hits can be traced to their turns. */
export interface Corpus {
  notes: Note[]
  /** By the id that a LanceDB backend knows them by. */
  rows: Record<string, Memory>
}

/** Copies the memories and their index, and neither the settings nor the keys. */
export function saveCorpus(corpus: Corpus, setup: Setup, from: string, to: string): void {
  mkdirSync(to, { recursive: true })
  copyData(setup, from, to)
  const saved = { formatVersion: FORMAT_VERSION, builtWith: recipeOf(setup), corpus }
  writeAtomically(join(to, FILE), JSON.stringify(saved))
}

/** The gateway gets a copy, since even a search writes to its folder. */
export function restoreCorpus(setup: Setup, from: string, to: string): Corpus | undefined {
  if (!existsSync(join(from, FILE))) return undefined
  const { formatVersion, builtWith, corpus } = JSON.parse(readFileSync(join(from, FILE), 'utf8'))
  if (formatVersion !== FORMAT_VERSION) {
    throw new UserError(`The corpus in ${from} is from a later memtrial. Upgrade, or ingest again.`)
  }
  if (builtWith !== recipeOf(setup)) {
    throw new UserError(
      `The corpus in ${from} was built with ${builtWith}, and this run has ${recipeOf(setup)}. ` +
        'Use the same options, or ingest again.',
    )
  }
  copyData(setup, from, to)
  return corpus
}

function recipeOf({ version, backend, chunks, embedder }: Setup): string {
  const unit = backend === 'memory-core' ? undefined : `chunks "${chunks}"`
  return [`OpenClaw ${version}`, embedder.dimensions, unit].filter(Boolean).join(', ')
}

function copyData(setup: Setup, from: string, to: string): void {
  const { file } = indexOf(setup)
  const isCore = setup.backend === 'memory-core'
  const paths = isCore ? [join('workspace', 'memory'), file, `${file}-wal`] : ['lancedb']
  for (const path of paths) {
    rmSync(join(to, path), { recursive: true, force: true })
    if (!existsSync(join(from, path))) continue
    cpSync(join(from, path), join(to, path), { recursive: true, preserveTimestamps: true })
  }
}
