// A keyword search as a user would write it, with a fault to choose.

function wordsOf(text) {
  return new Set(text.toLowerCase().match(/[a-z]{4,}/g))
}

/** `fault` is `forgetful` or `misranking`. A `bare` one has neither turn ids nor `list`. */
export default function faulty({ fault, bare }) {
  function open() {
    const entries = []
    const frequencies = new Map()
    let sessions = 0

    function add({ turns }) {
      sessions += 1
      if (fault === 'forgetful' && sessions % 2 === 0) return
      for (const { id, speaker, text } of turns) {
        const memory = { text: `${speaker}: ${text}`, ...(!bare && { turnIds: [id] }) }
        const words = wordsOf(memory.text)
        for (const word of words) frequencies.set(word, (frequencies.get(word) ?? 0) + 1)
        entries.push({ memory, words })
      }
    }

    function search({ text, topK }) {
      const asked = [...wordsOf(text)]
      const scoreOf = (words) =>
        asked.reduce((sum, word) => sum + (words.has(word) ? 1 / frequencies.get(word) : 0), 0)
      const ranked = entries
        .map(({ memory, words }) => ({ ...memory, score: scoreOf(words) }))
        .sort((a, b) => b.score - a.score)
      // As if it fetched the second page of hits.
      const first = fault === 'misranking' ? topK : 0
      return ranked.slice(first, first + topK)
    }

    return { add, search, ...(!bare && { list: () => entries.map(({ memory }) => memory) }) }
  }

  return { name: 'faulty', open }
}
