import { randomUUID } from 'node:crypto'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Call } from '../../src/kit.ts'
import { configOf } from './config.ts'
import { environmentOf } from './environment.ts'
import { type Gateway, startGateway } from './gateway.ts'
import { finish, type Program, startProgram } from './program.ts'
import type { Setup } from './setup.ts'

/** A temporary folder that is the whole world of one OpenClaw: its home, state and workspace. */
export interface Home {
  folder: string
  /** Runs an `openclaw` command, and returns what it printed. */
  command(args: string[], call: Call): Promise<string>
  /** Runs a script with OpenClaw's Node.js. */
  script(source: string, args: string[], call: Call): Promise<string>
  /** Starts the gateway with these tools, unless it is running. `stop` it to change them. */
  withGateway<T>(tools: string[], work: (gateway: Gateway) => Promise<T>): Promise<T>
  stop(): Promise<void>
  remove(): Promise<void>
}

export interface Homes {
  create(overrides?: Partial<Setup>): Home
  removeAll(): Promise<void>
}

/** A gateway takes hundreds of megabytes, so those idle longest stop when others must start. */
export function createHomes(common: Setup): Homes {
  let root: string | undefined
  const homes = new Set<Home>()
  /** Least recently used first. */
  const running = new Map<Home, { gateway: Promise<Gateway>; users: number }>()

  function makeRoom(): Promise<unknown> {
    const idle = [...running].filter(([, { users }]) => users === 0)
    const surplus = Math.max(0, running.size + 1 - common.maxGateways)
    return Promise.all(idle.slice(0, surplus).map(([home]) => home.stop()))
  }

  function create(overrides: Partial<Setup> = {}): Home {
    const setup = { ...common, ...overrides }
    root ??= mkdtempSync(join(tmpdir(), 'memtrial-openclaw-'))
    const folder = mkdtempSync(join(root, 'home-'))
    const token = randomUUID()
    const launch = { node: setup.node, cwd: folder, env: environmentOf(setup, folder, token) }
    const start = (args: string[], tools: string[] = []): Program => {
      writeFileSync(join(folder, 'openclaw.json'), JSON.stringify(configOf(setup, folder, tools)))
      return startProgram(launch, [setup.entry, ...args])
    }
    let stopped: Promise<unknown> = Promise.resolve()
    const home: Home = {
      folder,
      command: (args, { signal }) => finish(start(args), `openclaw ${args.join(' ')}`, signal),
      script: (source, args, { signal }) =>
        finish(startProgram(launch, ['-e', source, ...args]), 'Reading OpenClaw’s index', signal),
      async withGateway(tools, work) {
        const entry = running.get(home) ?? {
          users: 0,
          gateway: Promise.all([stopped, makeRoom()]).then(() =>
            startGateway(setup, token, (args) => start(args, tools)),
          ),
        }
        running.delete(home)
        running.set(home, entry)
        entry.users += 1
        let gateway: Gateway | undefined
        try {
          gateway = await entry.gateway
          return await work(gateway)
        } finally {
          entry.users -= 1
          const isGone = !gateway || gateway.program.hasExited()
          if (isGone && running.get(home) === entry) running.delete(home)
        }
      },
      async stop() {
        const stopping = running.get(home)?.gateway.then(({ program }) => program.stop())
        running.delete(home)
        stopped = Promise.allSettled([stopped, stopping])
        await stopped
      },
      async remove() {
        await home.stop()
        await removeFolder(folder)
        homes.delete(home)
      },
    }
    homes.add(home)
    return home
  }

  return {
    create,
    async removeAll() {
      await Promise.all([...homes].map((home) => home.remove()))
      if (root) await removeFolder(root)
      root = undefined
    },
  }
}

function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 })
}
