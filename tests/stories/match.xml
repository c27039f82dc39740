<dialogue>
  <var name="gold" value="5"/>
  <command name="giveCoin" exec="passthrough"><param name="amount" type="int"/></command>
  <function name="hasItem" returns="bool" default="true"><param name="item" type="string"/></function>

  <block id="1">
    <say who="Mina">The lantern is out again.</say>
    <choice>
      <option text="Sell her a match" if="hasItem('match')" once="true" goto="2"/>
      <option text="Walk on"><say who="Mina">Mind the dark.</say></option>
    </choice>
  </block>

  <block id="2">
    <giveCoin amount="3"/>
    <set var="gold" to="gold + 3"/>
    <say who="Mina">That makes {gold} coins.</say>
    <if test="gold ge 8"><goto block="1"/></if>
  </block>
</dialogue>
