// A club with seats. Its planted bug: leaving frees a seat even for someone who had none.
import { DatabaseSync } from 'node:sqlite';
import { fail, redirect } from '@sveltejs/kit';

let connection;
const sql = (text) => (connection ??= new DatabaseSync(process.env.DATABASE, { timeout: 10000 })).prepare(text);

export function load({ cookies, url }) {
  if (!cookies.get('user')) redirect(303, 'login');
  return { ...sql('SELECT title FROM clubs').get(), tab: url.searchParams.get('tab') };
}

export const actions = {
  join({ cookies }) {
    if (!sql('INSERT OR IGNORE INTO seats VALUES (?)').run(cookies.get('user')).changes) return fail(409);
    sql('UPDATE clubs SET taken = taken + 1').run();
    redirect(303, 'board');
  },
  leave({ cookies }) {
    sql('DELETE FROM seats WHERE name = ?').run(cookies.get('user'));
    sql('UPDATE clubs SET taken = taken - 1').run();
    redirect(303, 'board');
  },
  async edit({ request }) {
    const form = await request.formData();
    if (!form.get('title')) return fail(400);
    sql('UPDATE clubs SET title = ?, poster_size = ?').run(form.get('title'), form.get('poster').size);
    redirect(303, 'board');
  },
};
