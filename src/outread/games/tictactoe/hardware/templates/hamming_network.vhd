-- The Hamming network of Rajani et al.: one neuron for each winning line of tic-tac-toe.

library ieee;
use ieee.std_logic_1164.all;

package hamming_network is
  -- One bit a cell, by rows.
  subtype cell_set is std_logic_vector(1 to 9);
  constant NO_CELLS : cell_set := (others => '0');

  -- 0 stands for no cell.
  subtype cell_number is natural range 0 to 9;
  subtype neuron is positive range 1 to 8;
  subtype level is natural range 0 to 9;
  type levels is array (neuron) of level;

  type weight_matrix is array (neuron, cell_set'range) of integer range -1 to 1;
  -- Equation 1.
  constant WEIGHTS : weight_matrix := (
$weights
  );

  -- Equation 2, for one side's marks.
  function net(marks : cell_set) return levels;
  -- How many of a side's marks lie on each line, worked out from its Net.
  function marks_on_lines(nets : levels; marks : cell_set) return levels;
  function line_of(n : neuron) return cell_set;
  function first_of(cells : cell_set) return cell_number;
end package;

package body hamming_network is
  -- With weights and inputs of 1 and -1, WY / 2 + 9 / 2 is the number of places where they agree.
  function net(marks : cell_set) return levels is
    variable nets : levels := (others => 0);
  begin
    for n in neuron loop
      for cell in cell_set'range loop
        if (WEIGHTS(n, cell) = 1) = (marks(cell) = '1') then
          nets(n) := nets(n) + 1;
        end if;
      end loop;
    end loop;
    return nets;
  end function;

  -- With k of n marks on a line, Net = 2k - n + 6.
  function marks_on_lines(nets : levels; marks : cell_set) return levels is
    variable total  : level := 0;
    variable counts : levels;
  begin
    for cell in cell_set'range loop
      if marks(cell) = '1' then
        total := total + 1;
      end if;
    end loop;
    for n in neuron loop
      counts(n) := (nets(n) + total - 6) / 2;
    end loop;
    return counts;
  end function;

  function line_of(n : neuron) return cell_set is
    variable cells : cell_set := NO_CELLS;
  begin
    for cell in cell_set'range loop
      if WEIGHTS(n, cell) = 1 then
        cells(cell) := '1';
      end if;
    end loop;
    return cells;
  end function;

  function first_of(cells : cell_set) return cell_number is
    variable first : cell_number := 0;
  begin
    for cell in cell_set'reverse_range loop
      if cells(cell) = '1' then
        first := cell;
      end if;
    end loop;
    return first;
  end function;
end package body;
