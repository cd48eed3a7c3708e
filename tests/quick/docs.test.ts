import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Command } from 'commander'
import fastGlob from 'fast-glob'
import { marked } from 'marked'
import { describe, expect, test } from 'vitest'
import { packageRoot } from '../../src/support/package.ts'

const read = (path) => readFileSync(join(packageRoot, path), 'utf8')

function tokensOf(page, type) {
  const found = []
  marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (token.type === type) found.push(token)
  })
  return found
}

describe('links', () => {
  const pages = fastGlob.sync(['*.md', 'docs/**/*.md', 'datasets/samples/**/*.md'], {
    cwd: packageRoot,
  })

  // GitHub's rule for a heading's anchor.
  const anchorOf = ({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-')

  function resolves(page, href) {
    const [path, anchor] = href.split('#')
    const target = path ? join(dirname(page), path) : page
    if (!existsSync(join(packageRoot, target))) return false
    return !anchor || tokensOf(target, 'heading').map(anchorOf).includes(anchor)
  }

  test.each(pages)('in %s lead to a file and a heading', (page) => {
    const relative = [...tokensOf(page, 'link'), ...tokensOf(page, 'image')]
      .map(({ href }) => href)
      .filter((href) => !/^[a-z]+:/.test(href))
    expect(relative.filter((href) => !resolves(page, href))).toEqual([])
  })

  test('in the README reach every main page', () => {
    const main = fastGlob.sync('docs/*.md', { cwd: packageRoot })
    expect(main.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([])
  })
})

test('the command-line reference has every command, with its flags', async () => {
  const program = new Command('memtrial')
  const folder = join(packageRoot, 'cli', 'commands')
  for (const file of readdirSync(folder)) {
    const { register } = await import(pathToFileURL(join(folder, file)).href)
    register(program)
  }
  const leavesOf = (command) =>
    command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]
  const nameOf = (command) =>
    command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name()
  const sections = read('docs/cli.md').split(/^#+ /m)
  const names = (text, word) => new RegExp(`\`${word}[\` ]`).test(text)

  const missing = leavesOf(program).flatMap((command) => {
    const name = nameOf(command)
    const section = sections.find((text) => names(text.split('\n')[0], name))
    if (!section) return [name]
    return command.options
      .flatMap(({ short, long }) => [short, long])
      .filter((flag) => flag && !names(section, flag))
      .map((flag) => `${name} ${flag}`)
  })
  expect(missing).toEqual([])
})

describe('the reference of exports', () => {
  /** Read from the source, since types leave no trace in a loaded module. */
  function exportsOf(file) {
    const source = read(file)
    const declared = source.matchAll(
      /^export (?:async |abstract )?(?:function\*?|const|class|interface|type) (\w+)/gm,
    )
    const listed = source.matchAll(/^export (?:type )?\{(.*?)\}/gms)
    const forwarded = source.matchAll(/^export (?:type )?\* from '(.*)'/gm)
    return [
      ...[...declared].map(([, name]) => name),
      ...[...listed].flatMap(([, list]) => list.match(/\w+(?=\s*(?:,|$))/g)),
      ...[...forwarded].flatMap(([, path]) => exportsOf(join(dirname(file), path))),
    ]
  }

  const entries = Object.entries(JSON.parse(read('package.json')).exports)
    .filter(([, built]) => built.endsWith('.js'))
    .map(([path, built]) => [
      path.replace('.', 'memtrial'),
      built.replace('./dist/', '').replace(/js$/, 'ts'),
    ])

  test.each(entries)('has every value and type of %s', (name, file) => {
    const sections = read('docs/exports.md').split(/^## /m)
    const section = sections.find((text) => text.startsWith(`\`${name}\``)) ?? ''
    const exported = exportsOf(file)
    expect(exported).not.toEqual([])
    expect(exported.filter((word) => !new RegExp(`\`${word}[\`(]`).test(section))).toEqual([])
  })
})
