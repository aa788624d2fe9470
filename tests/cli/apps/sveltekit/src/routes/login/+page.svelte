<form method="POST">
  <input name="username" />
  <input name="password" type="password" />
  <button formaction="?/enter">Log in</button>
  <button formaction="?/remind">I forgot my password</button>
</form>
