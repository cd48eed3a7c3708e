export { describeBenchmark } from './describe.ts'
