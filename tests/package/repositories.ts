// Repositories as their maintainers have them before memtrial. In each, `connect` points the starter
// at the project's own code, and `damage` is an edit that makes that code rank worst first.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

const template = (name) => readFileSync(join(import.meta.dirname, '../../templates', name), 'utf8')
const NODE_IGNORES = '*.tgz\n.env\n'

const memory = {
  'src/memory.ts': template('my-memory.ts'),
  'src/memory.test.ts': `import { expect, test } from 'vitest'
import memory from '~/memory'
test('has a name', () => expect(memory.name).toBe('my-memory'))
`,
  'tsconfig.json': '{ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }',
  'vitest.config.ts': `import paths from 'vite-tsconfig-paths'
export default { plugins: [paths()] }
`,
}

const devDependencies = { vitest: '4', 'vite-tsconfig-paths': '6', vite: '8' }
const manifest = JSON.stringify({ name: 'memory', private: true, type: 'module', devDependencies })

function node(setUp, folder = '', more = {}) {
  const own = Object.entries({ ...memory, 'package.json': manifest })
  return {
    files: {
      '.gitignore': NODE_IGNORES + (folder ? 'node_modules\n' : ''),
      ...Object.fromEntries(own.map(([path, text]) => [folder + path, text])),
      ...more,
    },
    folder,
    setUp,
    connect: { 'benches/my-memory.ts': "export { default } from '~/memory'\n" },
    damage: ['src/memory.ts', 'b.score - a.score', 'a.score - b.score'],
  }
}

function python(setUp) {
  return {
    files: {
      '.gitignore': '.venv\n*.egg-info\n__pycache__\n',
      'pyproject.toml': `[project]
name = "recall"
version = "1.0"
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
`,
      'src/recall/__init__.py': template('my_memory.py'),
    },
    setUp,
    connect: { 'benches/my_memory.py': 'from recall import Store\n' },
    damage: ['src/recall/__init__.py', '-len(', 'len('],
  }
}

const go = {
  files: { 'go.mod': 'module example.com/memory\n\ngo 1.23\n' },
  damage: ['benches/server/main.go', 'b.Score - a.Score', 'a.Score - b.Score'],
}

export const REPOSITORIES = {
  'a pnpm workspace': node('npm install --global pnpm@10 && pnpm install', 'packages/memory/', {
    'package.json': '{ "private": true }',
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
  }),
  'a Python project': python('python3 -m venv .venv'),
  'a Go server': go,
}

/** Too slow for every commit. */
export const MORE_REPOSITORIES = {
  'a uv project': python('python3 -m venv .venv && .venv/bin/pip install uv && .venv/bin/uv lock'),
  'an npm project in shards': { ...node('npm install'), flags: '--shards 2' },
  'a Yarn project': node('npm install --global yarn@1 && yarn install'),
  'a Bun project': node('npm install --global bun && bun install'),
  'a Go server in shards': { ...go, flags: '--shards 2' },
}
