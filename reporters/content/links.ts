import { isAbsolute, relative, sep } from 'node:path'
import { pathToFileURL } from 'node:url'

/** A link from a page in `folder`. It is relative, so the two can be moved or published together. */
export function linkTo(path: string, folder: string): string {
  const way = relative(folder, path)
  // On Windows, no relative path leads to another drive.
  const link = isAbsolute(way)
    ? pathToFileURL(way).href
    : way.split(sep).map(encodeURIComponent).join('/')
  // They would end a link in Markdown.
  return link.replaceAll('(', '%28').replaceAll(')', '%29')
}
