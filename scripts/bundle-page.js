// node scripts/bundle-page.js <page>: prints the script of one HTML page.
// The build keeps these in dist/pages. A clone that runs its source calls this file instead.
import { join } from 'node:path'
import { build } from 'rolldown'

export const PAGES = ['report', 'comparison', 'history']

export async function bundlePage(page) {
  const { output } = await build({
    cwd: join(import.meta.dirname, '..', 'reporters', 'html', 'page'),
    input: `./${page}.ts`,
    write: false,
    output: { minify: true },
  })
  return output[0].code
}

if (process.argv[1] === import.meta.filename)
  process.stdout.write(await bundlePage(process.argv[2]))
