import { z } from 'zod';

export const marketField = z.enum(['spot', 'futures']).optional();
