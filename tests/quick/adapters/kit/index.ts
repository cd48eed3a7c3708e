export * from './describe.ts'
export * from './drive.ts'
export * from './memory.ts'
export * from './router.ts'
