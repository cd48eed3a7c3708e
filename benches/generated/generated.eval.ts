import { describeBenchmark } from 'memtrial/vitest'

await describeBenchmark('generated')
