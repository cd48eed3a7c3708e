import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { npmEnv } from './support/install.ts'
import { describeLibrary, extract } from './support/mem0.ts'
import { startModel } from './support/model.ts'
import { scratchFolder } from './support/process.ts'
import { describeLive, describeOddInput } from './support/suite.ts'

// SQLite is compiled against Node's own headers, so that only the registry is contacted.
// Without optimisation that takes a third of the time.
const nodeFolder = join(process.execPath, '..', '..')
const BUILD = existsSync(join(nodeFolder, 'include', 'node'))
  ? {
      npm_config_build_from_source: 'true',
      npm_config_nodedir: nodeFolder,
      CFLAGS: '-O0',
      CXXFLAGS: '-O0',
      JOBS: '2',
    }
  : {}

async function setUp(options = {}, script = {}) {
  const packages = ['mem0ai@3.3.1', 'better-sqlite3@12.11.1']
  const { modules } = await npmEnv('mem0-oss', packages, { env: BUILD })
  const model = await startModel({ chat: extract, ...script })
  const endpoint = { baseUrl: model.url }
  return {
    options: { llm: endpoint, embedder: endpoint, folder: scratchFolder(), ...options },
    env: { NODE_PATH: modules, MEM0_DIR: scratchFolder() },
    check: { outage: model.outage },
    model,
  }
}

describeLive('mem0-oss', () => setUp())
describeLive('mem0-oss without extraction', () => setUp({ infer: false }), { sample: false })
describeOddInput('mem0-oss', () => setUp())
describeLibrary('mem0-oss', setUp)
