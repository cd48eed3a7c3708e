import { existsSync, lstatSync, readFileSync } from 'node:fs'
import type { Command } from 'commander'
import { writeUserFile } from '../../src/support/disk.ts'
import { type Scaffold, scaffold } from '../init/files.ts'

export function register(program: Command): void {
  program
    .command('init')
    .description(
      'add a config, bench files, a starter adapter and a pull-request workflow; overwrites nothing',
    )
    .option('--python', 'write the starter adapter in Python')
    .action(({ python }: { python?: boolean }) => {
      const plan = scaffold(python ? 'python' : 'typescript')
      for (const [path, content] of Object.entries(plan.files)) {
        const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined
        if (!exists) writeUserFile(path, content)
        console.log(`  ${exists ? 'kept   ' : 'created'}  ${path}`)
      }
      console.log(`\n${nextSteps(plan).join('\n')}`)
    })
}

function nextSteps({ adapter, config, configFlag }: Scaffold): string[] {
  const ignoresEnv =
    existsSync('.gitignore') && /^\/?\*?\.env/m.test(readFileSync('.gitignore', 'utf8'))
  const merging = `Your own Vitest config is untouched. To do without --config, move the memtrial plugin there and delete ${config}.`
  return [
    'Next:',
    `  1. npx vitest run${configFlag} benches/locomo`,
    `  2. Connect your memory system in ${adapter}, and try it with: npx memtrial check`,
    `  3. For real scores, remove split: 'sample' from ${config}, and put a key in .env.`,
    ...(ignoresEnv ? [] : ['     Add .env to your .gitignore first.']),
    ...(configFlag ? ['', merging] : []),
  ]
}
