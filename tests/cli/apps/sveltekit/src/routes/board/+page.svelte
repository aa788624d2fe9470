<script>
  let { data } = $props();
</script>

<h1>{data.title}</h1>
<a href="?tab=seats">Seats</a>
<p id="tab">{data.tab}</p>
<form id="seat" method="POST" action="?/join">
  <button>Join</button>
  <button id="leave" formaction="?/leave">Leave</button>
</form>
<form id="edit" method="POST" action="?/edit" enctype="multipart/form-data">
  <input name="title" value={data.title} />
  <input name="poster" type="file" />
</form>
