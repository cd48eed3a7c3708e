const themeButton = document.getElementById('theme')
const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

function isDark(): boolean {
  const chosen = document.documentElement.style.colorScheme
  return chosen ? chosen === 'dark' : systemIsDark.matches
}

function showTheme(): void {
  themeButton?.setAttribute('aria-pressed', String(isDark()))
}

themeButton?.addEventListener('click', () => {
  document.documentElement.style.colorScheme = isDark() ? 'light' : 'dark'
  showTheme()
})
systemIsDark.addEventListener('change', showTheme)
showTheme()
