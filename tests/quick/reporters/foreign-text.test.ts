import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { marked } from 'marked'
import { describe, expect, test } from 'vitest'
import { COMPARISON_FORMATS, formatComparison } from '../../../reporters/comparison.ts'
import { formatHtml } from '../../../reporters/html/index.ts'
import { formatPullRequest, formatReport } from '../../../reporters/markdown.ts'
import { formatGate, formatScores } from '../../../reporters/terminal.ts'
import { markdownText } from '../../../reporters/text/markdown.ts'
import { oneLine } from '../../../src/support/terminal-text.ts'
import { comparisonWithText, FOREIGN_TEXTS, runWithText } from './foreign-text.ts'

// biome-ignore lint/suspicious/noControlCharactersInRegex: the reporters' own colours
const OWN_COLOURS = /\u001b\[(?:1|2|22|31|32|33|39)m/g

function outputsWith(text) {
  const run = runWithText(text)
  const { summary, manifest, records, folder } = run
  const comparison = comparisonWithText(text)
  return {
    scores: formatScores(summary, manifest, folder),
    gate: formatGate(summary),
    report: formatReport(summary, manifest, records),
    comment: formatPullRequest(summary, manifest, records),
    page: [...formatHtml(run)].join(''),
    ...Object.fromEntries(
      COMPARISON_FORMATS.map((format) => [format, formatComparison(comparison, format)]),
    ),
  }
}

/** The tags and their attributes' names, without text, values or the places where text may wrap. */
function structureOf(page) {
  return page.match(/<(?!wbr>)[^>]*>/g).map((tag) => tag.replace(/"[^"]*"/g, ''))
}

function shownText(page) {
  const entities = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&', '&#8288;': '' }
  return page.replace(
    /&(?:#(\d+)|\w+);/g,
    (all, code) => entities[all] ?? String.fromCharCode(code),
  )
}

const harmless = outputsWith('plain')

describe.each(FOREIGN_TEXTS)('%j', (text) => {
  const outputs = outputsWith(text)

  test('steers no terminal and issues no workflow command, whatever is printed', () => {
    for (const [name, output] of Object.entries(outputs)) {
      const printed = output.replace(OWN_COLOURS, '')
      expect(printed, name).not.toMatch(/(?![\n\t])[\p{Cc}\u202e]/u)
      expect(printed, name).not.toMatch(/^\s*::|##(?:vso)?\[/m)
    }
  })

  test('adds no element to the Markdown, and is shown', () => {
    for (const name of ['report', 'comment', 'markdown']) {
      const page = marked.parse(outputs[name])
      const paragraphs = (tag) => !/^<\/?p>/.test(tag)
      expect(structureOf(page).filter(paragraphs), name).toEqual(
        structureOf(marked.parse(harmless[name])).filter(paragraphs),
      )
      expect(shownText(page), name).toContain(oneLine(text))
      // GitHub finds no mention in a link's address or a code block.
      expect(page.replace(/href="[^"]*"|<pre>.*?<\/pre>/gs, ''), name).not.toMatch(
        /@\w|(?<!&)#\d|GH-\d|:tada:/,
      )
    }
  })

  test('adds no element to the HTML', () => {
    for (const name of ['page', 'html']) {
      expect(structureOf(outputs[name]), name).toEqual(structureOf(harmless[name]))
    }
  })

  test('adds no cell or formula to the CSV', () => {
    const rows = parse(outputs.csv)
    expect(rows.map((row) => row.length)).toEqual(parse(harmless.csv).map((row) => row.length))
    expect(rows.flat().filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([])
    expect(rows[1][1]).toContain(oneLine(text))
  })

  test('comes back from the JSON unchanged', () => {
    expect(JSON.parse(outputs.json).benchmark.title).toBe(text)
  })
})

test('any mix of Markdown punctuation renders as it was written', () => {
  const pieces = [...'\\`*_[]()<>|~#+=-!&;:.$@ a1', 'http://', 'www.', '&lt;']
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((all) => all.join(''))
  const rendersAsWritten = (text) => {
    fc.pre(text.trim() !== '')
    const page = marked.parse(markdownText(text)).trim()
    expect(structureOf(page)).toEqual(['<p>', '</p>'])
    expect(shownText(page.slice(3, -4))).toBe(oneLine(text))
  }
  fc.assert(fc.property(texts, rendersAsWritten), { seed: 1, numRuns: 2000 })
})
