import { fail, redirect } from '@sveltejs/kit';

export const actions = {
  async enter({ cookies, request }) {
    const form = await request.formData();
    if (form.get('password') !== `${form.get('username')}-password`) return fail(401);
    cookies.set('user', form.get('username'), { path: '/club' });
    redirect(303, 'board');
  },
};
