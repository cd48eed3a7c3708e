import type { Reporter, TestModule, Vitest } from 'vitest/node'
import { learnSecrets, redact, redactOutput } from '../../src/support/redact.ts'
import { WRONG_ANSWER } from '../channel.ts'

/**
 * Removes secrets from what workers send to Vitest, before its other reporters write blobs, JUnit
 * or JSON. It must be the first reporter, and changes the objects that they all share.
 */
export function createSecretGuard(vitest: Vitest, options: unknown): Reporter {
  learnSecrets(process.env, options)
  vitest.onClose(redactOutput())
  return {
    onUserConsoleLog(log) {
      log.content = redact(log.content)
    },
    onTestRunEnd(modules, unhandled) {
      // A wrong answer's texts are the conversation's, which the worker has already dealt with.
      const faults = modules.flatMap(errorsOf).filter(({ name }) => name !== WRONG_ANSWER)
      for (const error of [...faults, ...unhandled]) redactInPlace(error, new Set())
    },
  }
}

function errorsOf(module: TestModule): { name?: string }[] {
  return [
    ...module.errors(),
    ...[...module.children.allSuites()].flatMap((suite) => suite.errors()),
    ...[...module.children.allTests('failed')].flatMap((test) => test.result().errors ?? []),
  ]
}

/** An SDK's error may hold its whole request, headers included. */
function redactInPlace(value: object, seen: Set<object>): void {
  seen.add(value)
  for (const key of Object.getOwnPropertyNames(value)) {
    const item: unknown = Reflect.get(value, key)
    if (typeof item === 'string') Reflect.set(value, key, redact(item))
    else if (typeof item === 'object' && item !== null && !seen.has(item)) redactInPlace(item, seen)
  }
}
