/** Labels simulated data, since a picture may be shared without its result. The label is first, as long titles are cut. */
export const pictureTitle = (title: string, isSimulated: boolean) =>
  isSimulated ? `Simulated data · ${title}` : title;
