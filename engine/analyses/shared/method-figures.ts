// The five figures by which any method is judged, as columns and as cells. The size of an interval is its width.
import type { Measurement } from '../../conformal/measure.js';
import {
  coverageColumn,
  coverageGapColumn,
  sizeColumn,
  sizeGapColumn,
  widthColumn,
  widthGapColumn,
  worstCoverageColumn,
} from '../../report/columns.js';
import type { Column } from '../../report/report.js';

type Size = 'size' | 'width';
type Figures = Pick<Measurement, 'sizeGap' | 'coverageGap' | 'size' | 'coverage' | 'worst'>;

export const figureColumns = (alpha: number, size: Size = 'size'): Record<string, Column> => ({
  [`${size}Gap`]: size === 'size' ? sizeGapColumn : widthGapColumn,
  coverageGap: coverageGapColumn,
  [size]: size === 'size' ? sizeColumn : widthColumn,
  coverage: coverageColumn(alpha),
  worstCoverage: worstCoverageColumn,
});

export const figureCells = (figures: Figures, size: Size = 'size') => ({
  [`${size}Gap`]: figures.sizeGap?.gap ?? null,
  coverageGap: figures.coverageGap?.gap ?? null,
  [size]: figures.size,
  coverage: figures.coverage,
  worstCoverage: figures.worst?.coverage ?? null,
});
