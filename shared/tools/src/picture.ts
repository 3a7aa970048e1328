/** A picture can be passed on without the result that says `demo: true`. The label leads, since long titles are cut. */
export const pictureTitle = (title: string, isSimulated: boolean) =>
  isSimulated ? `Simulated data · ${title}` : title;
