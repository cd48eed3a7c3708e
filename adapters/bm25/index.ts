import { terms } from '../../src/kit.ts'

// The usual values, as in Lucene.
const K1 = 1.2
const B = 0.75

const HAN = /\p{sc=Han}/gu

interface Hit {
  document: number
  score: number
}

export interface Index {
  /** Documents are numbered from 0 in the order of adding. */
  add(text: string): void
  /** Documents that share a term with the query, best first. Ties go to the earlier one. */
  search(query: string, limit: number): Hit[]
}

/** The documents that hold a term, and how often. Lists take far less memory than a map. */
interface Postings {
  documents: number[]
  counts: number[]
}

/** A Han character has a meaning of its own, so 茶 (tea) also finds 喝茶 (to drink tea). */
function searchTerms(text: string): string[] {
  const found = terms(text)
  if (text.search(HAN) < 0) return found
  return found.concat(found.flatMap((term) => (term.length > 1 && term.match(HAN)) || []))
}

export function createIndex(): Index {
  const postings = new Map<string, Postings>()
  const lengths: number[] = []
  let totalLength = 0
  let scores = new Float64Array()

  function add(text: string): void {
    const document = lengths.length
    const found = searchTerms(text)
    for (const term of found) {
      const known = postings.get(term)
      if (!known) {
        postings.set(term, { documents: [document], counts: [1] })
      } else if (known.documents.at(-1) === document) {
        known.counts.push((known.counts.pop() ?? 0) + 1)
      } else {
        known.documents.push(document)
        known.counts.push(1)
      }
    }
    lengths.push(found.length)
    totalLength += found.length
  }

  function normOf(length: number): number {
    return K1 * (1 - B + B * ((length * lengths.length) / totalLength))
  }

  function search(query: string, limit: number): Hit[] {
    if (scores.length < lengths.length) scores = new Float64Array(2 * lengths.length)
    scores.fill(0)
    for (const term of searchTerms(query)) {
      const { documents = [], counts = [] } = postings.get(term) ?? {}
      const rarity = Math.log(1 + (lengths.length - counts.length + 0.5) / (counts.length + 0.5))
      for (let at = 0; at < documents.length; at++) {
        const document = documents[at] ?? 0
        const count = counts[at] ?? 0
        const weight = (count * (K1 + 1)) / (count + normOf(lengths[document] ?? 0))
        scores[document] = (scores[document] ?? 0) + rarity * weight
      }
    }
    return bestOf(scores.subarray(0, lengths.length), limit)
  }

  return { add, search }
}

/** Keeps a short sorted list, which is many times quicker than sorting all the candidates. */
function bestOf(scores: Float64Array, limit: number): Hit[] {
  const best: Hit[] = []
  let floor = 0
  for (let document = 0; document < scores.length; document++) {
    const score = scores[document] ?? 0
    if (score <= floor) continue
    let at = Math.min(best.length, limit - 1)
    for (; at > 0 && (best[at - 1] as Hit).score < score; at--) best[at] = best[at - 1] as Hit
    best[at] = { document, score }
    floor = best[limit - 1]?.score ?? 0
  }
  return best
}
